// Runs a group on one tile. All its steps and results take one strip of elements, while that is in
// the cache, before any takes the next.
#pragma once

#include "nvector/cuda/host/parallel_loop.h"

typedef struct {
  const GnParallelLoop* loop;
  const GnHostLoops* inner_loops;
  const GnGroup* group;
  bool prefetched;           // the group's arrays are prefetched in software
  GnThreadScratch* scratch;  // needed only if the group has results
} GnTileTask;

// The tile begins at `first`. `next` is where this thread's next one does, or beyond the vector.
void gn_run_tile(const GnTileTask* task, size_t first, size_t next);
