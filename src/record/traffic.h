// How many times a record has an array read or written in full, for the counters.
#pragma once

#include "record/link.h"
#include "record/program.h"

// As the CUDA executor chains a run: what the previous step read as x or wrote is not read again,
// and what the next one overwrites is not written.
static inline size_t gn_run_passes(const GnRun* run) {
  size_t passes = 0;
  for (size_t k = 0; k < run->count; k++) {
    const GnLink link = gn_link_after(k > 0 ? &run->steps[k - 1] : NULL, &run->steps[k]);
    passes += (size_t)(link.x != NULL) + (link.y != NULL && link.y != link.x);
    passes += k + 1 == run->count || run->steps[k + 1].z != link.z;
  }
  return passes;
}

static inline size_t gn_reduction_passes(const GnReduction* reduction) {
  size_t passes = (size_t)(reduction->common != NULL) + (reduction->z != NULL);
  for (size_t j = 0; j < reduction->count; j++)
    passes += (size_t)(reduction->x[j] != reduction->common) +
              (reduction->y[j] != NULL && reduction->y[j] != reduction->x[j]);
  return passes;
}

static inline size_t gn_program_passes(const GnProgram* program) {
  return (size_t)__builtin_popcountll(program->loaded) +
         (size_t)__builtin_popcountll(program->stored);
}
