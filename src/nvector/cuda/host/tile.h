// What a part does to one tile. All of it happens to a strip of elements together, while the strip
// is in the cache.
#pragma once

#include "nvector/cuda/host/parallel_loop.h"

// A result within a tile.
typedef union {
  _Alignas(64) GnReal items[GN_HOST_ROW];  // the visit starts them
  GnBinAccumulator accumulator;            // of a binned sum; the visit adds to it
} GnTileResult;

typedef struct {
  const GnParallelLoop* loop;
  const GnHostLoops* inner_loops;
  const GnGroup* group;
  bool prefetched;  // its arrays are fetched ahead
} GnTileTask;

// The tile begins at `first`. `next` is where this thread's next one does, or beyond the vector.
void gn_run_tile(const GnTileTask* task, size_t first, size_t next, GnTileResult* results);
