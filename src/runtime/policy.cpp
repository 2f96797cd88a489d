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

cudaStream_t stream_of(const SUNCudaExecPolicy& policy) {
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

GnStatus describe(const SUNCudaExecPolicy& policy, size_t length, GnLaunch* launch) {
  // First, since gridSize may divide by it.
  launch->threads = policy.blockSize();
  if (launch->threads < 1 || launch->threads > GN_MAX_THREADS)
    return gn_failure(SUN_ERR_ARG_OUTOFRANGE, "a policy's block size must be from 1 to 1024");
  launch->max_blocks = policy.gridSize(length);
  if (launch->max_blocks < 1 && length > 0)
    return gn_failure(SUN_ERR_ARG_OUTOFRANGE, "a policy's grid size must be at least 1");
  launch->stream = stream_of(policy);
  launch->block_algorithm = block_algorithm_of(policy);
  launch->grid_algorithm = policy.atomic() ? GNOMON_GRID_ATOMIC : GNOMON_GRID_ORDERED;
  return gn_ok();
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

GnStatus gn_policy_overrides_stream(const SUNCudaExecPolicy* policy, bool* overrides) {
  return guarded([&] {
    *overrides = policy->stream() != policy->SUNCudaExecPolicy::stream();
    return gn_ok();
  });
}

GnStatus gn_policy_launch(const SUNCudaExecPolicy* policy, size_t length, GnLaunch* launch) {
  return guarded([&] { return describe(*policy, length, launch); });
}
