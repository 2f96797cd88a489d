// Making policies: Gnomon's own class, and all five for C.
#include <gnomon/reduction_policy.hpp>
#include <memory>
#include <new>

#include "common/report.h"
#include "runtime/policy.h"

gnomon::ReductionPolicy::ReductionPolicy(GnomonBlockAlgorithm block_algorithm,
                                         GnomonGridAlgorithm grid_algorithm, size_t block,
                                         size_t grid, cudaStream_t on)
    : BlockReduceShape(block, grid, on),
      block_algorithm_(block_algorithm),
      grid_algorithm_(grid_algorithm) {
  if (static_cast<unsigned>(block_algorithm) > GNOMON_BLOCK_RAKING_COMMUTATIVE)
    throw std::invalid_argument("unknown block algorithm");
  if (static_cast<unsigned>(grid_algorithm) > GNOMON_GRID_ATOMIC)
    throw std::invalid_argument("unknown grid algorithm");
}

SUNCudaExecPolicy* gnomon::ReductionPolicy::clone() const { return new ReductionPolicy(*this); }

namespace {

template <typename Policy, typename... Arguments>
SUNCudaExecPolicy* make(SUNContext sunctx, const char* function, Arguments... arguments) noexcept {
  try {
    auto policy = std::make_unique<Policy>(arguments...);
    GnLaunch launch;
    if (gn_report_status(sunctx, function, gn_policy_launch(policy.get(), 0, &launch)) ==
        SUN_SUCCESS)
      return policy.release();
  } catch (const std::invalid_argument& error) {
    gn_report(sunctx, function, SUN_ERR_ARG_OUTOFRANGE, "%s", error.what());
  } catch (const std::bad_alloc&) {
    gn_report(sunctx, function, SUN_ERR_MALLOC_FAIL, "no host memory for the policy");
  }
  return nullptr;
}

}  // namespace

SUNCudaExecPolicy* Gnomon_NewThreadDirectPolicy(size_t block, cudaStream_t stream,
                                                SUNContext sunctx) {
  return make<SUNCudaThreadDirectExecPolicy>(sunctx, __func__, block, stream);
}

SUNCudaExecPolicy* Gnomon_NewGridStridePolicy(size_t block, size_t grid, cudaStream_t stream,
                                              SUNContext sunctx) {
  return make<SUNCudaGridStrideExecPolicy>(sunctx, __func__, block, grid, stream);
}

SUNCudaExecPolicy* Gnomon_NewBlockReducePolicy(size_t block, size_t grid, cudaStream_t stream,
                                               SUNContext sunctx) {
  return make<SUNCudaBlockReduceExecPolicy>(sunctx, __func__, block, grid, stream);
}

SUNCudaExecPolicy* Gnomon_NewBlockReduceAtomicPolicy(size_t block, size_t grid, cudaStream_t stream,
                                                     SUNContext sunctx) {
  return make<SUNCudaBlockReduceAtomicExecPolicy>(sunctx, __func__, block, grid, stream);
}

SUNCudaExecPolicy* Gnomon_NewReductionPolicy(GnomonBlockAlgorithm block_algorithm,
                                             GnomonGridAlgorithm grid_algorithm, size_t block,
                                             size_t grid, cudaStream_t stream, SUNContext sunctx) {
  return make<gnomon::ReductionPolicy>(sunctx, __func__, block_algorithm, grid_algorithm, block,
                                       grid, stream);
}

void Gnomon_FreePolicy(SUNCudaExecPolicy* policy) { delete policy; }
