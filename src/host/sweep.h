// One pass of the host executor over the data, on several threads.
#pragma once

#include "host/loops.h"

// Results computed in one sweep. Their partials are on the stack, 14 KB each.
enum { GN_RESULTS_PER_SWEEP = 8 };

// Steps, then a reduction; either may be absent.
typedef struct {
  size_t length;
  const GnStep* steps;
  size_t step_count;
  const GnReduction* reduction;
  size_t first_result, result_count;
  const GnReal* const* arrays;  // all that it touches
  size_t array_count;
} GnSweep;

// Fills results[first_result] and those after it.
void gn_sweep(const GnSweep* sweep, GnReal* results);
