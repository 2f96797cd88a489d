// Totals on their way from a kernel. They appear in pinned memory, which is sooner than CUDA could
// say that the kernel has ended, and needs no copy.
#pragma once

#include "nvector/cuda/device/workspace.h"

typedef struct GnPending {
  GnTotal* totals;  // where they go
  bool managed;     // an array is in managed memory, so only a real synchronisation will do

  GnWorkspacePool* pool;
  GnWorkspace* workspace;  // NULL when nothing is awaited
  cudaStream_t stream;
  cudaEvent_t event;  // stands in for the stream, if not NULL
  size_t count;
  GnReduceShape shape;
  size_t arrived;
} GnPending;

// These two go around the launch of a kernel that delivers `count` totals through
// pending->workspace->scratch. The second takes the launch's outcome.
GnStatus gn_pending_prepare(GnPending* pending, GnWorkspacePool* pool, size_t count,
                            GnReduceShape shape, cudaStream_t stream);
GnStatus gn_pending_launched(GnPending* pending, cudaError_t error);

// For totals that will be collected later, when the stream may hold more work or be gone.
GnStatus gn_pending_detach(GnPending* pending);

// Takes in the totals if they have arrived, or with `wait` once they have. All earlier work on the
// stream is then complete too. After a failure nothing is awaited any more.
GnStatus gn_pending_collect(GnPending* pending, bool wait);

static inline bool gn_pending_is_done(const GnPending* pending) { return !pending->workspace; }
