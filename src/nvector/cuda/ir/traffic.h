// A model of memory traffic, for the counters. A pass is one read or one write of a whole array.
#pragma once

#include "nvector/cuda/ir/fused_program.h"
#include "nvector/cuda/ir/link.h"

GN_INLINE size_t gn_link_loads(GnLink link) {
  return (size_t)(link.x != NULL) + (link.y != NULL && link.y != link.x);
}

// The model follows the chain kernel: a step does not read what the previous step read as x or
// wrote, and does not write what the next step overwrites.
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
