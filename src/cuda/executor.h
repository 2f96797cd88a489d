// The CUDA executor.
#pragma once

#include "cuda/workspace.h"

// Queues the run on the launch's stream.
GnStatus gn_cuda_run(const GnRun* run, const GnLaunch* launch);

// Returns once the results, and all earlier work on the stream, are complete. `managed` says that
// an array is in managed memory.
GnStatus gn_cuda_reduce(const GnReduction* reduction, const GnLaunch* launch, GnWorkspacePool* pool,
                        bool managed, GnReal* results);
