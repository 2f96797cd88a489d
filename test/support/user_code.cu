#include "support/user_code.h"

#include "support/harness.h"

namespace {

__global__ void add_kernel(Real scale, const Real* source, Real* target, size_t length) {
  for (size_t i = threadIdx.x; i < length; i += blockDim.x) target[i] += scale * source[i];
}

__global__ void spin_kernel(long long clocks) {
  const long long start = clock64();
  while (clock64() - start < clocks) {
  }
}

cudaLaunchConfig_t one_block(unsigned threads, cudaStream_t stream) {
  cudaLaunchConfig_t config = {};
  config.gridDim = dim3(1);
  config.blockDim = dim3(threads);
  config.stream = stream;
  return config;
}

}  // namespace

void keep_busy(cudaStream_t stream) {
  constexpr long long kClocks = 20000000;  // 10 ms at 2 GHz
  const cudaLaunchConfig_t config = one_block(1, stream);
  if (on_gpu()) CHECK_OK(cudaLaunchKernelEx(&config, spin_kernel, kClocks));
}

void add_in_user_code(N_Vector v, Real scale, const Real* source, Real* target) {
  const auto length = static_cast<size_t>(N_VGetLength(v));
  if (Gnomon_GetVectorBackend(v) == GNOMON_BACKEND_HOST) {
    for (size_t i = 0; i < length; i++) target[i] += scale * source[i];
    return;
  }
  cudaLaunchConfig_t config = one_block(32, nullptr);
  CHECK_OK(Gnomon_GetStream(v, &config.stream));
  CHECK_OK(cudaLaunchKernelEx(&config, add_kernel, scale, source, target, length));
}
