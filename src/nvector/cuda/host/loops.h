// The host backend's inner loops, which are compiled once for each instruction set.
#pragma once

#include "common/tuning.h"
#include "nvector/cuda/ir/tree.h"
#include "nvector/cuda/ir/work.h"

enum {
  GN_HOST_LINE = 64 / sizeof(GnReal),
  GN_HOST_ROW = GN_DEFAULT_THREADS * GN_PACK_ITEMS,
  GN_HOST_TILE = GN_HOST_ROW * GN_TILE_ROWS,
};

// How many threads of a GPU block would hold one of this many values, rounded up to a power of two.
// The others would hold the identity, so the host backend leaves them out.
GN_INLINE size_t gn_active_threads(size_t values) {
  size_t threads = GN_DEFAULT_THREADS;
  while (threads / 2 >= values && threads > 1) threads /= 2;
  return threads;
}

typedef struct {
  // One step on `count` elements.
  void (*map)(const GnStep* step, size_t first, size_t count);
  // The same with non-temporal stores, for a step that does not read z and whose output will not
  // stay in the cache anyway. They spare memory the reading of the lines that they overwrite.
  void (*map_nontemporal)(const GnStep* step, size_t first, size_t count);
  // Stage 1 of ir/tree.h: accumulates a tile, which has `count` elements, into `items`.
  void (*accumulate_tile)(const GnReduction* reduction, size_t result, size_t first, size_t count,
                          GnReal* items);
  // Stage 2: joins a tile's items, of which the first `used` hold values, into the partials of the
  // virtual block's active threads. With `start`, the partials begin from the identity.
  void (*join_items)(GnCombiner combiner, GnReal* items, size_t used, bool start, GnReal* partials,
                     size_t threads);
  // Stages 3 and 4.
  GnReal (*join_threads)(GnCombiner combiner, const GnReal* partials, size_t threads);
  GnReal (*join_blocks)(GnCombiner combiner, const GnReal* partials, size_t blocks);
  // A binned sum has no tree. This adds at most a row of elements to its accumulator.
  void (*accumulate_binned)(const GnReduction* reduction, size_t result, size_t first, size_t count,
                            GnBinAccumulator* accumulator);
} GnHostLoops;

// For any CPU. On an x86 without FMA, each fused multiply-add is a call into the C library, which
// is slow but gives the same bits.
extern const GnHostLoops gn_baseline_loops;

#if defined(__x86_64__)
extern const GnHostLoops gn_avx2_loops, gn_avx512_loops;

static inline bool gn_has_avx2(void) {
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}
static inline bool gn_has_avx512(void) {
  return __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq");
}
#endif

// The best for this CPU.
static inline const GnHostLoops* gn_host_loops(void) {
#if defined(__x86_64__)
  if (gn_has_avx512()) return &gn_avx512_loops;
  if (gn_has_avx2()) return &gn_avx2_loops;
#endif
  return &gn_baseline_loops;
}
