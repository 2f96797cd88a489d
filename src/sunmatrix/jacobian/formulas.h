// The three stages of a difference-quotient Jacobian, as plain data and formulas. C and CUDA can
// both read this header.
//
// The cells do not interact, so changing unknown j of every block at once gives column j of every
// block. The increments are those of each solver's own dense Jacobian.
#pragma once

#include "nvector/cuda/ir/reduce_formulas.h"
#include "sunmatrix/blocks.h"

typedef enum {
  // The increments. z holds the weights or the scale, and then the increments. x is the unknowns, y
  // their rates of change, and w the constraints or NULL.
  GN_ODE_INCREMENTS,  // `scalar` is the least increment, in units of the tolerance
  GN_DAE_INCREMENTS,  // `scalar` is the step
  GN_SYSTEM_INCREMENTS,

  GN_PERTURB,   // z = x, and in each block's row `column`, plus `scalar` times the increments y
  GN_QUOTIENTS  // each block's `column` = (x - y) / the increment of that unknown in w
} GnStage;

typedef struct {
  GnStage stage;
  size_t column;
  GnReal scalar;
  GnBlocks blocks;
  const GnReal *x, *y, *w;
  GnReal* z;
} GnDifferences;

GN_INLINE GnReal gn_unconstrained_increment(const GnDifferences* d, size_t i) {
  const GnReal root = GN_MATH(sqrt)(SUN_UNIT_ROUNDOFF);
  const GnReal size = GN_MATH(fabs)(d->x[i]);
  if (d->stage == GN_ODE_INCREMENTS) return gn_larger(root * size, d->scalar / d->z[i]);
  if (d->stage == GN_SYSTEM_INCREMENTS)
    return (d->x[i] < 0 ? -root : root) * gn_larger(size, 1 / d->z[i]);

  // It follows the solution, and is a difference that the unknown can represent.
  const GnReal change = d->scalar * d->y[i];
  const GnReal increment = gn_larger(root * gn_larger(size, GN_MATH(fabs)(change)), 1 / d->z[i]);
  return (d->x[i] + (change < 0 ? -increment : increment)) - d->x[i];
}

GN_INLINE GnReal gn_increment(const GnDifferences* d, size_t i) {
  const GnReal increment = gn_unconstrained_increment(d, i);
  const bool violates = d->w != NULL && gn_violation(d->w[i], d->x[i] + increment) != 0;
  return violates ? -increment : increment;
}

// Does the stage's work for one of the vector's elements. `i` runs over the matrix's rows.
GN_INLINE void gn_difference_at(const GnDifferences* d, size_t i) {
  const GnBlocks* blocks = &d->blocks;
  if (d->stage == GN_PERTURB) {
    const size_t row = blocks->order == GNOMON_ORDER_BY_CELL ? i % blocks->rows : i / blocks->count;
    d->z[i] = row == d->column ? d->x[i] + d->scalar * d->y[i] : d->x[i];
  } else if (d->stage == GN_QUOTIENTS) {
    const GnSegment segment = gn_segment(blocks, i / blocks->rows, blocks->rows);
    const size_t at = gn_element(segment, i % blocks->rows);
    gn_block_at(blocks, i / blocks->rows)[d->column * blocks->rows + i % blocks->rows] =
        (d->x[at] - d->y[at]) / d->w[gn_element(segment, d->column)];
  } else {
    d->z[i] = gn_increment(d, i);
  }
}

GN_BEGIN_C
GnStatus gn_cuda_difference(const GnDifferences* differences, cudaStream_t stream);
GnStatus gn_host_difference(const GnDifferences* differences);
GN_END_C
