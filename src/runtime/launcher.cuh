#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "common/tuning.h"
#include "runtime/launch.h"

namespace gn {

struct Grid {
  size_t blocks;  // wanted for each batch; kernels stride, so the policy may allow fewer
  size_t threads;
  size_t batches = 1;
  size_t shared_bytes = 0;
};

// Unlike <<<>>>, this returns the launch's own outcome rather than whatever error is pending.
template <typename... Parameters, typename... Arguments>
cudaError_t launch_kernel(void (*kernel)(Parameters...), const Grid& grid, const GnLaunch& launch,
                          const Arguments&... arguments) {
  static_assert((sizeof(Parameters) + ...) <= 4096, "CUDA's limit on kernel parameters");
  const size_t blocks = gn_min_size(gn_min_size(grid.blocks, launch.max_blocks), INT32_MAX);
  cudaLaunchConfig_t config = {};
  config.gridDim = dim3(static_cast<unsigned>(blocks), static_cast<unsigned>(grid.batches));
  config.blockDim = dim3(static_cast<unsigned>(grid.threads));
  config.dynamicSmemBytes = grid.shared_bytes;
  config.stream = launch.stream;
  return cudaLaunchKernelEx(&config, kernel, arguments...);
}

// Finds whether the kernel can have this much shared memory. More than GN_SHARED_BYTES must be
// asked for. The request is always for the card's limit, so that threads cannot undo each other's.
template <typename Kernel>
cudaError_t request_shared_memory(Kernel* kernel, size_t bytes, bool& fits) {
  fits = bytes <= GN_SHARED_BYTES;
  if (fits) return cudaSuccess;
  int device = 0;
  int limit = 0;
  cudaError_t error = cudaGetDevice(&device);
  if (error == cudaSuccess)
    error = cudaDeviceGetAttribute(&limit, cudaDevAttrMaxSharedMemoryPerBlockOptin, device);
  fits = error == cudaSuccess && bytes <= static_cast<size_t>(limit);
  if (!fits) return error;
  return cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, limit);
}

}  // namespace gn
