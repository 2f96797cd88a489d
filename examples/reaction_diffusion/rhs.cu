#include "problem.h"

namespace {

__global__ void rates_kernel(size_t m, const sunrealtype* y, sunrealtype* rates) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < m) rates_at(m, y, i, blockIdx.y, rates);
}

}  // namespace

cudaError_t rates_on_gpu(size_t m, const sunrealtype* y, sunrealtype* rates, cudaStream_t stream) {
  const unsigned threads = 128;
  const auto side = static_cast<unsigned>(m);
  cudaLaunchConfig_t config = {};
  config.gridDim = dim3((side + threads - 1) / threads, side);
  config.blockDim = dim3(threads);
  config.stream = stream;
  return cudaLaunchKernelEx(&config, rates_kernel, m, y, rates);
}
