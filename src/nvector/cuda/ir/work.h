// Work described as plain data. Entry points write it, and backends, which know nothing of
// N_Vector, run it.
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

typedef struct GnSlotMap GnSlotMap;

// Steps that take effect in order, and then perhaps a reduction. An array that is written is either
// the same as another array of the work or apart from it, so elements are independent and a backend
// may take them in any order.
typedef struct {
  size_t length;  // never 0
  size_t step_count;
  const GnStep* steps;
  const GnReduction* reduction;  // or NULL

  // NULL for the work of one call, which is at most GN_MAX_STEPS steps, or else a reduction alone.
  // The work of several calls is a fused program, and has a slot for each of its arrays.
  const GnSlotMap* slots;
} GnWork;

// A search for the first element that has the largest weighted magnitude, once that is known.
typedef struct {
  size_t length;  // never 0
  const GnReal *x, *w;
  GnReal largest;
  bool managed;  // an array is in managed memory
} GnLargestSearch;

// If any magnitude is NaN then so is the largest, and only a NaN matches.
GN_INLINE bool gn_is_largest(const GnLargestSearch* search, GnReal x, GnReal w) {
  const GnReal magnitude = gn_weighted_magnitude(x, w);
  return magnitude == search->largest || magnitude != magnitude;
}

// The result of a search that found nothing.
#define GN_NO_INDEX SIZE_MAX

// What a backend makes of one result.
typedef union {
  GnReal value;
  GnBins bins;     // of a binned sum
  uint64_t index;  // of a search
} GnTotal;

static inline bool gn_partly_overlap(const GnReal* a, const GnReal* b, size_t length) {
  const uintptr_t from = (uintptr_t)a;
  const uintptr_t to = (uintptr_t)b;
  return from != 0 && to != 0 && from != to &&
         (from < to ? to - from : from - to) / sizeof(GnReal) < length;
}
