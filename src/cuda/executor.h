// The CUDA executor.
#pragma once

#include "cuda/workspace.h"

// Queues the run of one call on the launch's stream, and says in how many launches.
GnStatus gn_cuda_run(const GnRun* run, const GnLaunch* launch, size_t* launches);

// Queues a program that has no reduction.
GnStatus gn_cuda_run_program(const GnProgram* program, const GnLaunch* launch);

// Returns once the results, and all earlier work on the stream, are complete. `program`, unless
// NULL, is one that ends with this reduction. `managed` says that an array is in managed memory.
GnStatus gn_cuda_reduce(const GnProgram* program, const GnReduction* reduction,
                        const GnLaunch* launch, GnWorkspacePool* pool, bool managed,
                        GnReal* results);
