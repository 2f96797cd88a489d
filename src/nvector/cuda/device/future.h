// Futures of the CUDA backend. A kernel writes its totals into mapped pinned memory, and the host
// polls for them. That needs no copy, and they arrive before CUDA could say that the kernel has
// ended.
#pragma once

#include "nvector/cuda/device/workspace.h"
#include "nvector/cuda/ir/backend.h"

// These two go around the launch of a kernel that delivers `count` totals. The first gives the
// future a workspace, and says what the kernel needs of it. The second takes the launch's outcome.
GnStatus gn_future_prepare(GnFuture* future, GnWorkspacePool* pool, size_t count,
                           GnReduceShape shape, cudaStream_t stream, const GnScratch** scratch);
GnStatus gn_future_launched(GnFuture* future, cudaError_t error);

// The backend's `detach` and `wait`.
GnStatus gn_cuda_detach(GnFuture* future);
GnStatus gn_cuda_wait(GnFuture* future, bool block);
