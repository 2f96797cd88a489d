#include "runtime/policy.h"

#include <cstring>
#include <gnomon/reduction_policy.hpp>
#include <new>

namespace {

template <typename Work>
GnStatus guarded(Work work) noexcept {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    return gn_failure(SUN_ERR_MALLOC_FAIL, "no host memory for an execution policy");
  } catch (...) {
    return gn_failure(SUN_ERR_USER_FCN_FAIL, "an execution policy threw an exception");
  }
}

GnStatus cloned(const SUNCudaExecPolicy* copy) {
  if (copy != nullptr) return gn_ok();
  return gn_failure(SUN_ERR_USER_FCN_FAIL, "an execution policy's clone() returned NULL");
}

template <typename Policy>
cudaStream_t stream_of(const Policy& policy) {
  const cudaStream_t* const stream = policy.stream();
  return stream != nullptr ? *stream : nullptr;
}

const void* vtable_of(const SUNCudaExecPolicy& policy) {
  const void* vtable = nullptr;
  std::memcpy(&vtable, static_cast<const void*>(&policy), sizeof vtable);
  return vtable;
}

// dynamic_cast would crash on a policy from code built with -fno-rtti. ReductionPolicy is final and
// its vtable is in this library, so the vtable's address identifies it.
GnomonBlockAlgorithm block_algorithm_of(const SUNCudaExecPolicy& policy) {
  static const void* const kVtable =
      vtable_of(gnomon::ReductionPolicy(GNOMON_BLOCK_SHUFFLE, GNOMON_GRID_ORDERED, GN_WARP));
  if (vtable_of(policy) != kVtable) return GNOMON_BLOCK_SHUFFLE;
  return static_cast<const gnomon::ReductionPolicy&>(policy).blockAlgorithm();
}

// The default streaming policy, as a class whose virtual functions cannot have been overridden.
// Most calls ask it several things, and this way each answer is inline.
class Stock {
 public:
  explicit Stock(const SUNCudaExecPolicy& policy)
      : policy_(static_cast<const SUNCudaThreadDirectExecPolicy&>(policy)) {}
  size_t blockSize() const { return policy_.SUNCudaThreadDirectExecPolicy::blockSize(); }
  size_t gridSize(size_t n) const { return policy_.SUNCudaThreadDirectExecPolicy::gridSize(n); }
  const cudaStream_t* stream() const { return policy_.SUNCudaThreadDirectExecPolicy::stream(); }
  bool atomic() const { return policy_.SUNCudaThreadDirectExecPolicy::atomic(); }

 private:
  const SUNCudaThreadDirectExecPolicy& policy_;
};

bool is_stock(const SUNCudaExecPolicy& policy) {
  return vtable_of(policy) == vtable_of(SUNCudaThreadDirectExecPolicy(1));
}

template <typename Policy>
GnStatus describe(const Policy& policy, size_t length, GnLaunch* launch) {
  // First, since gridSize may divide by it.
  launch->threads = policy.blockSize();
  if (launch->threads < 1 || launch->threads > GN_MAX_THREADS)
    return gn_failure(SUN_ERR_ARG_OUTOFRANGE, "a policy's block size must be from 1 to 1024");
  launch->max_blocks = policy.gridSize(length);
  if (launch->max_blocks < 1)
    return gn_failure(SUN_ERR_ARG_OUTOFRANGE, "a policy's grid size must be at least 1");
  launch->stream = stream_of(policy);
  launch->grid_algorithm = policy.atomic() ? GNOMON_GRID_ATOMIC : GNOMON_GRID_ORDERED;
  return gn_ok();
}

[[gnu::noinline]] GnStatus describe_any(const SUNCudaExecPolicy& policy, size_t length,
                                        GnLaunch* launch) noexcept {
  launch->block_algorithm = block_algorithm_of(policy);
  return guarded([&] { return describe(policy, length, launch); });
}

[[gnu::noinline]] bool any_is_on(const SUNCudaExecPolicy* policy, cudaStream_t stream) noexcept {
  cudaStream_t own = nullptr;
  return !gn_failed(gn_policy_stream(policy, &own)) && own == stream;
}

}  // namespace

GnStatus gn_policy_copy(const SUNCudaExecPolicy* policy, GnPolicyRole role,
                        SUNCudaExecPolicy** copy) {
  return guarded([&] {
    if (policy != nullptr)
      *copy = policy->clone();
    else if (role == GN_STREAMING_POLICY)
      *copy = new SUNCudaThreadDirectExecPolicy(GN_DEFAULT_THREADS);
    else
      *copy = new SUNCudaBlockReduceExecPolicy(GN_DEFAULT_THREADS);
    return cloned(*copy);
  });
}

GnStatus gn_policy_copy_to_stream(const SUNCudaExecPolicy* policy, cudaStream_t stream,
                                  SUNCudaExecPolicy** copy) {
  return guarded([&] {
    *copy = policy->clone_new_stream(stream);
    if (*copy == nullptr || stream_of(**copy) == stream) return cloned(*copy);
    return gn_failure(SUN_ERR_ARG_INCOMPATIBLE,
                      "the vector's policy overrides stream(), so its stream cannot be set");
  });
}

GnStatus gn_policy_stream(const SUNCudaExecPolicy* policy, cudaStream_t* stream) {
  return guarded([&] {
    *stream = stream_of(*policy);
    return gn_ok();
  });
}

bool gn_policy_is_on(const SUNCudaExecPolicy* policy, cudaStream_t stream) {
  return is_stock(*policy) ? stream_of(Stock(*policy)) == stream : any_is_on(policy, stream);
}

GnStatus gn_policy_launch(const SUNCudaExecPolicy* policy, size_t length, GnLaunch* launch) {
  if (!is_stock(*policy)) return describe_any(*policy, length, launch);
  launch->block_algorithm = GNOMON_BLOCK_SHUFFLE;
  return describe(Stock(*policy), length, launch);
}
