// Kernels with one thread for each item.
#pragma once

#include <cuda_runtime.h>

// The last block has threads past the last item, so a kernel must compare this with the count.
__device__ inline size_t item_index() { return size_t{blockIdx.x} * blockDim.x + threadIdx.x; }

// Unlike <<< >>>, this returns the error of the launch.
template <typename Kernel, typename... Arguments>
cudaError_t launch(Kernel kernel, size_t items, cudaStream_t stream, Arguments... arguments) {
  const unsigned threads = 128;
  cudaLaunchConfig_t config = {};
  config.gridDim = dim3(static_cast<unsigned>((items + threads - 1) / threads));
  config.blockDim = dim3(threads);
  config.stream = stream;
  return cudaLaunchKernelEx(&config, kernel, arguments...);
}
