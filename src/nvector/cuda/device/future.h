// Futures of the CUDA backend. A kernel writes its totals into mapped pinned memory, and the host
// polls for them. That needs no copy, and they arrive before CUDA could say that the kernel has
// ended.
#pragma once

#include "common/linkage.h"
#include "nvector/cuda/device/workspace.h"
#include "nvector/cuda/ir/backend.h"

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

// A kernel that is no vector reduction, but delivers one total as a reduction does.
typedef struct {
  cudaError_t (*launch)(const void* work, const GnScratch* scratch, const GnLaunch* launch);
  const void* work;
  size_t length;  // of the reduction whose partials it needs room for; at least 1
  bool managed;   // as in a GnFuture
} GnTotalKernel;

// Launches the kernel and waits for its total. The stream must not be under graph capture.
GnStatus gn_cuda_run_for_total(void* state, const GnTotalKernel* kernel, const GnLaunch* launch,
                               GnTotal* total) GN_INTERNAL_EXPORT(gn_cuda_run_for_total);
