#include "support/assemble.h"

namespace {

__global__ void assemble_kernel(sunrealtype* target, unsigned length, unsigned count) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) Gnomon_AtomicAdd(&target[i % length], 1);
}

}  // namespace

cudaError_t assemble_on_gpu(sunrealtype* target, unsigned length, unsigned count) {
  cudaLaunchConfig_t config = {};
  config.gridDim = dim3(count / 128 + 1);
  config.blockDim = dim3(128);
  return cudaLaunchKernelEx(&config, assemble_kernel, target, length, count);
}
