// The host executor's inner loops, which are compiled once for each instruction set.
#pragma once

#include "record/record.h"
#include "record/tree.h"

enum {
  GN_HOST_ROW = GN_DEFAULT_THREADS * GN_LANES,
  GN_HOST_TILE = GN_HOST_ROW * GN_TILE_ROWS,
};

typedef struct {
  // One step on `count` elements.
  void (*map)(const GnStep* step, size_t first, size_t count);
  // One virtual block's partial: stages 1 to 3 of record/tree.h.
  GnReal (*reduce_block)(const GnReduction* reduction, size_t result, size_t block);
  // Stage 4.
  GnReal (*join_blocks)(GnReduceOp op, const GnReal* partials, size_t blocks);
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
