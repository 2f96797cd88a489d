// A model of memory traffic, for the counters. A pass is one read or one write of a whole array.
#pragma once

#include "nvector/cuda/ir/fused_program.h"

// The inputs of a step that are not still at hand from the step before it, which may be NULL. The
// others are NULL.
typedef struct {
  const GnReal *x, *y;
} GnNewInputs;

GN_INLINE GnNewInputs gn_new_inputs(const GnStep* previous, const GnStep* step) {
  GnNewInputs inputs = {step->x, step->y};
  if (previous && (step->x == previous->z || step->x == previous->x)) inputs.x = NULL;
  if (previous && step->y == previous->z) inputs.y = NULL;
  return inputs;
}

GN_INLINE size_t gn_input_passes(GnNewInputs inputs) {
  return (size_t)(inputs.x != NULL) + (inputs.y != NULL && inputs.y != inputs.x);
}

// For the steps of one call. Each reads its new inputs, and writes unless the next overwrites that.
// Unless the operands alias in unusual ways, this reads and writes each array once.
static inline size_t gn_step_passes(const GnStep* steps, size_t count) {
  if (count == 0) return 0;
  size_t passes = gn_input_passes(gn_new_inputs(NULL, steps)) + 1;
  for (const GnStep* step = steps + 1; step < steps + count; step++)
    passes += gn_input_passes(gn_new_inputs(step - 1, step)) + (step->z != step[-1].z);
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
