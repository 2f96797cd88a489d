#include "support/user_code.h"

#include "support/check.h"

namespace {

__global__ void add_kernel(Real scale, const Real* source, Real* target, size_t length) {
  for (size_t i = threadIdx.x; i < length; i += blockDim.x) target[i] += scale * source[i];
}

}  // namespace

void add_in_user_code(N_Vector v, Real scale, const Real* source, Real* target) {
  const auto length = static_cast<size_t>(N_VGetLength(v));
  if (Gnomon_GetVectorBackend(v) == GNOMON_BACKEND_HOST) {
    for (size_t i = 0; i < length; i++) target[i] += scale * source[i];
    return;
  }
  cudaLaunchConfig_t config = {};
  config.gridDim = dim3(1);
  config.blockDim = dim3(32);
  CHECK_OK(Gnomon_GetStream(v, &config.stream));
  CHECK_OK(cudaLaunchKernelEx(&config, add_kernel, scale, source, target, length));
}
