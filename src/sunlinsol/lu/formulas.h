// LU with partial pivoting as plain data, and its formulas. C and CUDA can both read this header.
//
// Every backend gives the same bits, because each value goes through the same roundings in the same
// order, however the loops are arranged:
//   - Step k takes as its pivot the largest magnitude in column k, and of equal ones the first.
//   - The entries below the pivot are multiplied by its reciprocal.
//   - Every other entry is updated by gn_eliminate, once for each step and in the order of the
//   steps.
//   - A solve updates an element in the order of the columns of L, and in reverse for those of U.
//
// The factors replace the block, with their rows in the order of the pivots. The diagonal holds the
// reciprocals of the pivots, so that a solve needs no division.
#pragma once

#include <string.h>

#include "nvector/cuda/context/dispatch.h"
#include "sunmatrix/blocks.h"

typedef uint16_t GnRow;

typedef struct {
  GnBlocks blocks;
  GnRow* pivots;  // for each step of each block, the row of the original block that was its pivot
} GnFactors;

typedef struct {
  GnFactors factors;
  const GnReal* b;
  GnReal* x;  // may be b
} GnSolve;

// Orders magnitudes, with NaN above all others, and raises no exception. A NaN thus becomes a pivot
// and spreads through its whole block, rather than making it look singular.
GN_INLINE GnRealBits gn_magnitude(GnReal value) {
  GnRealBits bits = 0;
  memcpy(&bits, &value, sizeof bits);
  return bits & ~(GnRealBits)0 >> 1;
}

// A subnormal pivot counts as zero, because its reciprocal may overflow.
GN_INLINE bool gn_is_singular(GnReal pivot) {
  return gn_magnitude(pivot) < gn_magnitude(SUN_SMALL_REAL);
}

// Returns NaN for a singular pivot, so that the block's solution cannot be mistaken for a good one.
// So too for an infinite pivot, since a reciprocal of 0 would hide the infinity. Any entry that is
// not finite leads to such a pivot, since every step updates all that is left of its column.
GN_INLINE GnReal gn_reciprocal(GnReal pivot) {
  const bool unusable =
      gn_is_singular(pivot) || gn_magnitude(pivot) == gn_magnitude((GnReal)INFINITY);
#ifdef __CUDA_ARCH__
  // nvcc would compile the other form to two divisions, and 1 / NAN takes the slow path.
  const GnReal reciprocal = 1 / pivot;
  return unusable ? (GnReal)NAN : reciprocal;
#else
  return 1 / (unusable ? (GnReal)NAN : pivot);  // which raises no exception
#endif
}

GN_INLINE GnReal gn_eliminate(GnReal value, GnReal factor, GnReal known) {
  return GN_MATH(fma)(-factor, known, value);
}

// ---- Backends

typedef struct {
  // Unless `singular_column` is NULL, this waits, and stores the first singular column there, as
  // block * rows + column, or GN_NO_INDEX. `dispatch` gives the stream, and the context whose
  // workspace it may use.
  GnStatus (*factor)(const GnFactors* factors, const GnDispatch* dispatch, size_t* singular_column);
  GnStatus (*solve)(const GnSolve* solve, cudaStream_t stream);
} GnLuBackend;

GN_BEGIN_C
GnStatus gn_cuda_factor(const GnFactors* factors, const GnDispatch* dispatch,
                        size_t* singular_column);
GnStatus gn_cuda_solve(const GnSolve* solve, cudaStream_t stream);
GnStatus gn_host_factor(const GnFactors* factors, const GnDispatch* dispatch,
                        size_t* singular_column);
GnStatus gn_host_solve(const GnSolve* solve, cudaStream_t stream);
GN_END_C
