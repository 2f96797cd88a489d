// One fused launch on the CUDA backend, of a chosen size, checked against the eager bits.
#pragma once

#include "support/pool.h"

typedef struct {
  size_t policy;
  size_t length;
  size_t vectors;  // that the program touches, unless `last` needs more
  size_t steps;    // linear sums that come before `last`; at least one for each vector is added
  Operation last;
  size_t count;  // of `last`, if it takes lists
  Aliasing aliasing;
  GnomonSums sums;
  GnomonErrorNorm norm;
  bool unaligned;  // the first input of `last`
} FusedCase;

void check_fused(FusedCase c);
