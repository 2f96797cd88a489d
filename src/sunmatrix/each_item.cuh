// Kernels that give each item of their work a thread.
#pragma once

#include "common/status.h"
#include "nvector/cuda/device/kernels/reduce_grid.cuh"
#include "runtime/launcher.cuh"

namespace gn {

inline Grid a_thread_each(size_t items) {
  return {gn_divide_up(items, GN_DEFAULT_THREADS), GN_DEFAULT_THREADS};
}

// The index of this thread's item, which may be beyond the last.
__device__ inline size_t own_item() { return size_t{blockIdx.x} * blockDim.x + threadIdx.x; }

template <typename... Parameters, typename... Arguments>
GnStatus launch_for_each(size_t items, void (*kernel)(Parameters...), cudaStream_t stream,
                         const Arguments&... arguments) {
  return gn_launch_status(
      launch_kernel(kernel, a_thread_each(items), gn_unlimited_launch(stream), arguments...));
}

// For a kernel that takes its work and a ReducePlan, and ends with deliver_least_index.
template <typename Work>
cudaError_t launch_search(size_t items, void (*kernel)(Work, ReducePlan), const Work& work,
                          const GnScratch& scratch, cudaStream_t stream) {
  ReducePlan plan = {};
  plan.scratch = scratch;
  return launch_kernel(kernel, a_thread_each(items), gn_unlimited_launch(stream), work, plan);
}

}  // namespace gn
