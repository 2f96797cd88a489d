// Runs a group on one tile. All its steps take a few elements, while those are in the cache, before
// any takes the next. Its results then find the whole tile in the cache.
#pragma once

#include "nvector/cuda/host/parallel_loop.h"

typedef struct {
  const GnParallelLoop* loop;
  const GnHostLoops* inner_loops;
  const GnGroup* group;
  size_t strip;              // the elements that each step takes at a time
  GnThreadScratch* scratch;  // needed only if the group has results
} GnTileTask;

// The tile begins at element `first`.
void gn_run_tile(const GnTileTask* task, size_t first);
