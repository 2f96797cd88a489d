// How many times a record has an array read or written in full, for the counters.
#pragma once

#include "nvector/cuda/ir/fused_program.h"
#include "nvector/cuda/ir/link.h"

GN_INLINE size_t gn_link_loads(GnLink link) {
  return (size_t)(link.x != NULL) + (link.y != NULL && link.y != link.x);
}

// As the CUDA executor chains a run: what the previous step read as x or wrote is not read again,
// and what the next one overwrites is not written.
static inline size_t gn_step_passes(const GnStep* steps, size_t count) {
  if (count == 0) return 0;
  size_t passes = gn_link_loads(gn_link_after(NULL, steps)) + 1;
  for (const GnStep* step = steps + 1; step < steps + count; step++)
    passes += gn_link_loads(gn_link_after(step - 1, step)) + (step->z != step[-1].z);
  return passes;
}

static inline size_t gn_reduction_passes(const GnReduction* reduction) {
  size_t passes = (size_t)(reduction->common != NULL) + (reduction->z != NULL);
  for (size_t j = 0; j < reduction->count; j++)
    passes += (size_t)(reduction->x[j] != reduction->common) +
              (reduction->y[j] != NULL && reduction->y[j] != reduction->x[j]);
  return passes;
}

static inline size_t gn_work_passes(const GnWork* work) {
  if (work->slots)
    return (size_t)__builtin_popcountll(work->slots->loaded) +
           (size_t)__builtin_popcountll(work->slots->stored);
  return work->reduction ? gn_reduction_passes(work->reduction)
                         : gn_step_passes(work->steps, work->step_count);
}
