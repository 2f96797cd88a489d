#include "kernels.h"

namespace {

__global__ void empty_kernel() {}

__global__ void signal_kernel(volatile uint64_t* flag, uint64_t value) {
  if (threadIdx.x == 0) *flag = value;
}

__global__ void callback_kernel(Callback callback) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < callback.length) evaluate_at(callback, i);
}

cudaLaunchConfig_t config_for(size_t length) {
  const unsigned threads = 256;
  cudaLaunchConfig_t config = {};
  config.gridDim = dim3(static_cast<unsigned>((length + threads - 1) / threads));
  config.blockDim = dim3(threads);
  return config;
}

}  // namespace

cudaError_t launch_empty_kernel() {
  const cudaLaunchConfig_t config = config_for(1);
  return cudaLaunchKernelEx(&config, empty_kernel);
}

cudaError_t launch_signal(uint64_t* flag, uint64_t value) {
  const cudaLaunchConfig_t config = config_for(1);
  return cudaLaunchKernelEx(&config, signal_kernel, flag, value);
}

cudaError_t launch_callback(Callback callback) {
  const cudaLaunchConfig_t config = config_for(callback.length);
  return cudaLaunchKernelEx(&config, callback_kernel, callback);
}
