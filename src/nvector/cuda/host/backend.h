// The host backend. It gives the bits of the CUDA backend's default policies at any thread count.
// Its work is complete when a function returns.
#pragma once

#include "nvector/cuda/ir/backend.h"

extern const GnBackend gn_host_backend;

// The entries of the table that have files of their own.
GnStatus gn_host_run(const GnWork* work, const GnLaunch* launch, GnFuture* future);
GnStatus gn_host_search(void* state, const GnLargestSearch* search, const GnLaunch* launch,
                        size_t* index);
GnStatus gn_host_find_bad_index(void* state, const GnScatter* scatter, const GnLaunch* launch,
                                GnBadIndex* bad_index);
GnStatus gn_host_scatter(const GnScatter* scatter, const GnLaunch* launch);
