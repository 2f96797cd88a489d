#pragma once

#include <cuda_runtime.h>

#include <cstdint>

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

}  // namespace gn
