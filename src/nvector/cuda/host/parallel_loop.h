// A parallel loop is one pass of the host backend over the data, shared among OpenMP threads.
#pragma once

#include "nvector/cuda/host/workspace.h"

// A group is work that shares arrays, and so goes over the elements together: some steps, and then
// some results of the loop's reduction. Either may be absent.
typedef struct {
  const GnStep* steps;
  size_t step_count;
  size_t first_result, result_count;
} GnGroup;

// The groups take effect in order. Their results are consecutive.
typedef struct {
  size_t length;
  size_t passes;  // over memory, by the model of ir/traffic.h
  const GnReduction* reduction;
  const GnGroup* groups;
  size_t group_count;
} GnParallelLoop;

// Stores the total of each result j of the groups in future->totals[j]. A loop without a
// reduction needs no future.
void gn_run_parallel_loop(const GnParallelLoop* loop, const GnFuture* future);

// Whether one thread takes all of a vector.
static inline bool gn_is_short(size_t length) {
  return length <= (size_t)(2 * GN_HOST_TILES_PER_THREAD - 1) * GN_HOST_TILE;
}
