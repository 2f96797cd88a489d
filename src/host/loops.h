// The host executor's inner loops, which are compiled once for each instruction set.
#pragma once

#include "record/record.h"
#include "record/tree.h"

enum {
  GN_HOST_ROW = GN_DEFAULT_THREADS * GN_LANES,
  GN_HOST_TILE = GN_HOST_ROW * GN_TILE_ROWS,
};

// The smallest power of two of a block's threads that covers this many values.
GN_INLINE size_t gn_busy_threads(size_t values) {
  size_t threads = GN_DEFAULT_THREADS;
  while (threads / 2 >= values && threads > 1) threads /= 2;
  return threads;
}

typedef struct {
  // One step on `count` elements.
  void (*map)(const GnStep* step, size_t first, size_t count);
  // Stage 1 of record/tree.h: `count` elements of one row go into `lanes`, or `start` them.
  void (*accumulate)(const GnReduction* reduction, size_t result, size_t first, size_t count,
                     bool start, GnReal* lanes);
  // Stage 2: a tile's lanes, of which `used` have begun, go into the partials of the virtual
  // block's busy threads, or `start` them.
  void (*join_lanes)(GnReduceOp op, GnReal* lanes, size_t used, bool start, GnReal* partials,
                     size_t threads);
  // Stage 3 of a virtual block's partials, or stage 4 of all virtual blocks'.
  GnReal (*join)(GnReduceOp op, const GnReal* partials, size_t count);
} GnHostLoops;

// For any CPU. On an x86 without FMA each one is a call into the C library: slow, but the same
// bits.
extern const GnHostLoops gn_baseline_loops;

// The best for this CPU.
static inline const GnHostLoops* gn_host_loops(void) {
#if defined(__x86_64__)
  extern const GnHostLoops gn_avx2_loops;
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return &gn_avx2_loops;
#endif
  return &gn_baseline_loops;
}
