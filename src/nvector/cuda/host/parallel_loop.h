// One pass of the host executor over the data, on several threads.
#pragma once

#include "nvector/cuda/host/loops.h"

// Results computed in one sweep. Their partials are on the stack, 14 KB each.
enum { GN_RESULTS_PER_LOOP = 8 };

// Work that shares arrays, and so visits the elements together: steps, then results of the sweep's
// reduction. Either may be absent.
typedef struct {
  const GnStep* steps;
  size_t step_count;
  size_t first_result, result_count;
  const GnReal* const* arrays;  // all that it touches
  size_t array_count;
} GnGroup;

// The parts take effect in order. Their results are consecutive.
typedef struct {
  size_t length;
  const GnReduction* reduction;
  const GnGroup* groups;
  size_t group_count;
} GnParallelLoop;

// Fills the places in `totals` that the parts name.
void gn_run_parallel_loop(const GnParallelLoop* loop, GnTotal* totals);

// Whether one thread takes all of a vector.
static inline bool gn_is_short(size_t length) {
  return length <= (size_t)(2 * GN_HOST_TILES_PER_THREAD - 1) * GN_HOST_TILE;
}
