// A C++ program on the static library. It has its own copies of the policies' inline functions,
// which must not displace those that the library has made local.
#include <nvector/nvector_cuda.h>

#include <memory>

namespace {

bool sums_under(N_Vector x, SUNCudaExecPolicy& reduction) {
  SUNCudaGridStrideExecPolicy streaming(64, 3);
  if (N_VSetKernelExecPolicy_Cuda(x, &streaming, &reduction) != SUN_SUCCESS) return false;
  N_VConst(2, x);
  return N_VDotProd(x, x) == 4 * static_cast<sunrealtype>(N_VGetLength(x));
}

bool library_throws() {
  try {
    const gnomon::ReductionPolicy policy(GNOMON_BLOCK_RAKING, GNOMON_GRID_ORDERED, 33);
    return false;
  } catch (const std::invalid_argument&) {
    return true;
  }
}

bool policies_work(N_Vector x, SUNContext sunctx) {
  SUNCudaBlockReduceExecPolicy plain(128);
  gnomon::ReductionPolicy raking(GNOMON_BLOCK_RAKING, GNOMON_GRID_ORDERED, 128);
  const std::unique_ptr<SUNCudaExecPolicy> theirs(
      Gnomon_NewBlockReducePolicy(64, 0, nullptr, sunctx));
  return dynamic_cast<SUNCudaBlockReduceExecPolicy*>(theirs.get()) != nullptr &&
         sums_under(x, plain) && sums_under(x, raking) && sums_under(x, *theirs);
}

}  // namespace

int main() try {
  SUNContext sunctx = nullptr;
#ifdef SUN_COMM_NULL
  if (SUNContext_Create(SUN_COMM_NULL, &sunctx) != SUN_SUCCESS) return 1;
#else
  if (SUNContext_Create(nullptr, &sunctx) != SUN_SUCCESS) return 1;
#endif
  N_Vector x = N_VNew_Cuda(5000, sunctx);
  if (x == nullptr) return 1;
  const bool passed = policies_work(x, sunctx) && library_throws();
  N_VDestroy(x);
  SUNContext_Free(&sunctx);
  return passed ? 0 : 1;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
