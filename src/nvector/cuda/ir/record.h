// Records: work described as plain data. Entry points write them, and executors, which know nothing
// of N_Vector, run them. A record's length is never 0.
#pragma once

#include <stdint.h>

#include "nvector/cuda/ir/bins.h"
#include "nvector/cuda/ir/map_formulas.h"
#include "nvector/cuda/ir/reduce_formulas.h"

enum {
  GN_MAX_STEPS = 80,   // as many as fit in the 4 KB of a kernel's parameters
  GN_MAX_RESULTS = 32  // above a usual Krylov dimension, yet only 512 bytes of parameters
};

// z = op(a, x, b, y) at every element. An input that the formula does not read is NULL.
typedef struct {
  GnMapOp op;
  GnReal a, b;
  const GnReal *x, *y;
  GnReal* z;
} GnStep;

// Steps that take effect in order. An array that is written is either the same as another array of
// the run or apart from it, so elements are independent and executors may take them in any order.
// The run of one call has at most GN_MAX_STEPS, and if several, only GN_CONST, GN_SCALE and
// GN_LINEAR_SUM.
typedef struct {
  size_t length;
  size_t count;
  const GnStep* steps;
} GnRun;

// Result j reduces x[j], y[j] and common. Only a test has an output z, and then count is 1.
typedef struct {
  GnReduceOp op;
  bool binned;  // only if it is a sum
  size_t length;
  size_t count;
  const GnReal* common;
  GnReal* z;
  const GnReal* x[GN_MAX_RESULTS];
  const GnReal* y[GN_MAX_RESULTS];
} GnReduction;

// What an executor makes of one result.
typedef union {
  GnReal value;
  GnBins bins;  // of a binned sum
} GnTotal;

static inline bool gn_partly_overlap(const GnReal* a, const GnReal* b, size_t length) {
  const uintptr_t from = (uintptr_t)a;
  const uintptr_t to = (uintptr_t)b;
  return from != 0 && to != 0 && from != to &&
         (from < to ? to - from : from - to) / sizeof(GnReal) < length;
}
