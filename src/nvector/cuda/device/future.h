// Futures of the CUDA backend. A kernel writes its totals into mapped pinned memory, and the host
// polls for them. That needs no copy, and they arrive before CUDA could say that the kernel has
// ended.
#pragma once

#include "nvector/cuda/device/workspace.h"
#include "nvector/cuda/ir/backend.h"

// Gives the future a workspace for a kernel of this shape that delivers `count` totals.
GnStatus gn_future_reserve(GnFuture* future, GnWorkspacePool* pool, size_t count,
                           GnReduceShape shape, cudaStream_t stream);

// What a kernel needs of the future's workspace, if it delivers its totals `batch` at a time.
static inline const GnScratch* gn_future_scratch(GnFuture* future, size_t batch) {
  GnWorkspace* workspace = future->running;
  workspace->batch = batch;
  return &workspace->scratch;
}

// The backend's entries of these names.
GnStatus gn_cuda_reserve(void* state, const GnReduction* reduction, const GnLaunch* launch,
                         GnFuture* future);
void gn_cuda_cancel(GnFuture* future);
GnStatus gn_cuda_detach(GnFuture* future);
GnStatus gn_cuda_wait(GnFuture* future, bool block);
