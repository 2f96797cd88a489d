// The CUDA executor. Each function queues its work on the launch's stream.
#pragma once

#include "nvector/cuda/device/pending.h"

// The run of one call. It says in how many launches.
GnStatus gn_cuda_run(const GnRun* run, const GnLaunch* launch, size_t* launches);

// A program that has no reduction.
GnStatus gn_cuda_run_program(const GnProgram* program, const GnLaunch* launch);

// `program`, unless NULL, is one that ends with this reduction.
GnStatus gn_cuda_reduce(const GnProgram* program, const GnReduction* reduction,
                        const GnLaunch* launch, GnWorkspacePool* pool, GnPending* pending);

// It waits for the answer.
GnStatus gn_cuda_find_stray(const GnScatter* scatter, const GnLaunch* launch, GnWorkspacePool* pool,
                            GnStray* stray);

// If there are copies, it waits until they can be freed.
GnStatus gn_cuda_scatter(const GnScatter* scatter, const GnLaunch* launch);
