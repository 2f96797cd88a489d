// The CUDA backend. Its state is a GnWorkspacePool.
#pragma once

#include "nvector/cuda/ir/backend.h"

extern const GnBackend gn_cuda_backend;

// The entries of the table that have files of their own.
bool gn_cuda_can_fuse(const GnReduction* reduction);
GnStatus gn_cuda_run(const GnWork* work, const GnLaunch* launch, GnFuture* future);
GnStatus gn_cuda_search(void* state, const GnLargestSearch* search, const GnLaunch* launch,
                        size_t* index);
GnStatus gn_cuda_find_bad_index(void* state, const GnScatter* scatter, const GnLaunch* launch,
                                GnBadIndex* bad_index);
GnStatus gn_cuda_scatter(const GnScatter* scatter, const GnLaunch* launch);
