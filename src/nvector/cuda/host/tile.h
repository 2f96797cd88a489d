// What a part does to one tile. All of it happens to a strip of elements together, while the strip
// is in the cache.
#pragma once

#include "nvector/cuda/host/sweep.h"

// A result within a tile.
typedef union {
  _Alignas(64) GnReal lanes[GN_HOST_ROW];  // the visit starts them
  GnTally tally;                           // of a binned sum; the visit adds to it
} GnRunning;

typedef struct {
  const GnSweep* sweep;
  const GnHostLoops* loops;
  const GnPart* part;
  bool streamed;  // its arrays are fetched ahead
} GnVisit;

// The tile begins at `first`. `next` is where this thread's next one does, or beyond the vector.
void gn_visit_tile(const GnVisit* visit, size_t first, size_t next, GnRunning* running);
