// The stages of a difference-quotient Jacobian, as plain data and formulas. C and CUDA can both
// read this header.
//
// The cells do not interact, so changing unknown j of every cell at once gives column j of every
// block. A cell's increments are those that the solver's own dense Jacobian would take for that
// cell alone, so no block depends on another cell, on the size of the batch, or on the partition.
#pragma once

#include "nvector/cuda/device/kernels/kernels.h"
#include "nvector/cuda/ir/reduce_formulas.h"
#include "sunmatrix/blocks.h"

typedef enum { GN_ODE, GN_DAE, GN_SYSTEM } GnProblemKind;

typedef enum {
  GN_INCREMENTS,      // for each cell
  GN_COPY,            // near_y = y, and likewise the rate
  GN_PERTURB_COLUMN,  // the same, with an increment in row `column` of each cell
  GN_QUOTIENTS,       // `column` of each block = (near_f - f) / its increment
  GN_PERTURB_HALF     // near_y = y, with every unknown changed in the cells of `half`
} GnStage;

// One of a sequence of pseudo-random halves of the cells.
typedef struct {
  uint32_t number;
  uint32_t seed;
} GnHalf;

typedef struct {
  GnStage stage;
  size_t column;
  GnHalf half;

  GnProblemKind kind;
  GnReal relative_error;  // of the function's values
  GnReal step, rate_factor;
  GnBlocks blocks;

  // A system's weights are its scale. Only a DAE has rates, and `constraints` may be NULL.
  const GnReal *y, *rate, *f, *weights, *residual_weights, *constraints, *near_f;
  GnReal *increments, *near_y, *near_rate;  // the increments may replace the weights
} GnDifferences;

// ---- Increments

// The smallest increment, in units of the tolerance. It keeps the rounding error of f, summed over
// a row, far below the tolerance.
GN_INLINE GnReal gn_least_ode_increment(const GnDifferences* d, GnSegment cell) {
  const GnReal rows = (GnReal)d->blocks.rows;
  GnReal sum = 0;
  for (size_t row = 0; row < d->blocks.rows; row++) {
    const size_t i = gn_element(cell, row);
    sum = gn_add_square(sum, d->f[i] * d->residual_weights[i]);
  }
  const GnReal norm = GN_MATH(sqrt)(sum / rows);
  return norm != 0 ? 1000 * GN_MATH(fabs)(d->step) * d->relative_error * rows * norm : 1;
}

GN_INLINE GnReal gn_unconstrained_increment(const GnDifferences* d, GnReal least, size_t i) {
  const GnReal root = GN_MATH(sqrt)(d->relative_error);
  const GnReal size = GN_MATH(fabs)(d->y[i]);
  const GnReal tolerance = 1 / d->weights[i];
  if (d->kind == GN_SYSTEM) return (d->y[i] < 0 ? -root : root) * gn_larger(size, tolerance);
  if (d->kind == GN_ODE) {
    // In a cell that is nearly idle, the least increment can underflow.
    const GnReal increment = gn_larger(root * size, least / d->weights[i]);
    return increment < SUN_SMALL_REAL ? tolerance : increment;
  }

  // Take the sign of h y', and round so that (y + increment) - y is exact.
  const GnReal change = d->step * d->rate[i];
  const GnReal increment = gn_larger(root * gn_larger(size, GN_MATH(fabs)(change)), tolerance);
  return (d->y[i] + (change < 0 ? -increment : increment)) - d->y[i];
}

GN_INLINE void gn_find_increments(const GnDifferences* d, size_t block) {
  const GnSegment cell = gn_segment(&d->blocks, block, d->blocks.rows);
  const GnReal least = d->kind == GN_ODE ? gn_least_ode_increment(d, cell) : 0;
  for (size_t row = 0; row < d->blocks.rows; row++) {
    const size_t i = gn_element(cell, row);
    const GnReal increment = gn_unconstrained_increment(d, least, i);
    const bool violates =
        d->constraints != NULL && gn_violation(d->constraints[i], d->y[i] + increment) != 0;
    d->increments[i] = violates ? -increment : increment;
  }
}

// ---- The test for cells that interact
//
// It changes half of the cells, and looks at f in the others. With a relative error e in f, the
// change is e^(1/4) of each unknown, and f may differ by e^(3/4) of the size of its terms. That is
// far above rounding noise, and still shows any coupling above e^(1/2), which is the Jacobian's own
// error.

enum { GN_CELL_GROUP_BITS = 8 };

GN_INLINE uint32_t gn_scramble(uint64_t number) {
  for (int round = 0; round < 3; round++)
    number = (number + (number >> 31) + 1) * 0x9e3779b97f4a7c15U;
  return (uint32_t)(number >> 32);
}

// Halves 2k and 2k + 1 are complements. They take one bit of a pseudo-random permutation of each
// group of consecutive cells. So the first b pairs separate any two of the first 2^b cells, and any
// pair separates two cells of different groups half of the time.
GN_INLINE bool gn_is_in_half(GnHalf half, size_t cell) {
  const uint32_t pair = half.number / 2;
  const uint64_t permutation = gn_scramble((uint64_t)half.seed << 32 | pair / GN_CELL_GROUP_BITS);
  const uint32_t random = gn_scramble(permutation << 32 ^ cell >> GN_CELL_GROUP_BITS);
  const uint32_t permuted = (uint32_t)cell * (random | 1) + (random >> 16);
  return (permuted >> pair % GN_CELL_GROUP_BITS & 1) == half.number % 2;
}

// The test's change has the sign of the increment, which respects the constraint. The random factor
// keeps the changes of two unknowns from cancelling.
GN_INLINE GnReal gn_test_change(const GnDifferences* d, size_t i) {
  const GnReal share = GN_MATH(sqrt)(GN_MATH(sqrt)(d->relative_error));
  const GnReal size = gn_larger(GN_MATH(fabs)(d->increments[i]), share * GN_MATH(fabs)(d->y[i]));
  const GnReal factor = (GnReal)(256 + gn_scramble(i) % 256) / 512;
  return (d->increments[i] < 0 ? -size : size) * factor;
}

// The terms of f may cancel, so their size is estimated from the Jacobian.
GN_INLINE GnReal gn_size_of_terms(const GnDifferences* d, size_t block, size_t row) {
  const GnBlocks* blocks = &d->blocks;
  const GnSegment cell = gn_segment(blocks, block, blocks->rows);
  GnReal sum = GN_MATH(fabs)(d->f[gn_element(cell, row)]);
  for (size_t column = 0; column < blocks->rows; column++) {
    const size_t j = gn_element(cell, column);
    GnReal size = GN_MATH(fabs)(d->y[j]);
    if (d->rate != NULL && d->rate_factor != 0) size += GN_MATH(fabs)(d->rate[j] / d->rate_factor);
    sum += GN_MATH(fabs)(gn_block_at(blocks, block)[column * blocks->rows + row]) * size;
  }
  return sum;
}

// Whether this row of the matrix is outside the half, and its f has changed all the same.
GN_INLINE bool gn_shows_interaction(const GnDifferences* d, size_t matrix_row) {
  const size_t block = matrix_row / d->blocks.rows;
  const size_t row = matrix_row % d->blocks.rows;
  const size_t i = gn_element(gn_segment(&d->blocks, block, d->blocks.rows), row);
  if (d->near_f[i] == d->f[i] || gn_is_in_half(d->half, block)) return false;
  const GnReal root = GN_MATH(sqrt)(d->relative_error);
  return GN_MATH(fabs)(d->near_f[i] - d->f[i]) >
         root * GN_MATH(sqrt)(root) * gn_size_of_terms(d, block, row);
}

// ---- The stages

// `i` is an element of the vectors.
GN_INLINE void gn_perturb(const GnDifferences* d, size_t i) {
  const GnBlocks* blocks = &d->blocks;
  const bool by_cell = blocks->order == GNOMON_ORDER_BY_CELL;
  GnReal change = 0;
  if (d->stage == GN_PERTURB_COLUMN &&
      (by_cell ? i % blocks->rows : i / blocks->count) == d->column)
    change = d->increments[i];
  if (d->stage == GN_PERTURB_HALF &&
      gn_is_in_half(d->half, by_cell ? i / blocks->rows : i % blocks->count))
    change = gn_test_change(d, i);
  // Adding 0 would change the sign of a zero.
  d->near_y[i] = change != 0 ? d->y[i] + change : d->y[i];
  if (d->rate != NULL)
    d->near_rate[i] = change != 0 ? d->rate[i] + d->rate_factor * change : d->rate[i];
}

GN_INLINE void gn_store_quotient(const GnDifferences* d, size_t matrix_row) {
  const GnBlocks* blocks = &d->blocks;
  const size_t block = matrix_row / blocks->rows;
  const size_t row = matrix_row % blocks->rows;
  const GnSegment cell = gn_segment(blocks, block, blocks->rows);
  const size_t i = gn_element(cell, row);
  gn_block_at(blocks, block)[d->column * blocks->rows + row] =
      (d->near_f[i] - d->f[i]) / d->increments[gn_element(cell, d->column)];
}

GN_INLINE size_t gn_items_per_block(const GnDifferences* d) {
  return d->stage == GN_INCREMENTS ? 1 : d->blocks.rows;
}

GN_INLINE void gn_difference_at(const GnDifferences* d, size_t item) {
  if (d->stage == GN_INCREMENTS)
    gn_find_increments(d, item);
  else if (d->stage == GN_QUOTIENTS)
    gn_store_quotient(d, item);
  else
    gn_perturb(d, item);
}

// ---- Backends

GN_BEGIN_C
GnStatus gn_cuda_difference(const GnDifferences* differences, cudaStream_t stream);
GnStatus gn_host_difference(const GnDifferences* differences);

// A GnSearch for the first row of the matrix that shows an interaction. `work` is a GnDifferences.
size_t gn_host_find_interaction(const void* work);
cudaError_t gn_launch_find_interaction(const void* work, const GnScratch* scratch,
                                       const GnLaunch* launch);
GN_END_C
