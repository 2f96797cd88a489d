// Factors the blocks on the host backend.
//
// It is right-looking, with panels of four columns, so the rest of the matrix is read and written
// once for each panel and not for each column.
#include "sunlinsol/lu/formulas.h"
#include "sunlinsol/lu/small_sizes.h"
#include "sunmatrix/each_block.h"

enum { PANEL = 4 };

typedef struct {
  GnFactors factors;
  atomic_size_t* first_singular;
} Work;

GN_INLINE size_t find_pivot(const GnReal* column, size_t step, size_t rows) {
  size_t pivot = step;
  GnRealBits largest = gn_magnitude(column[step]);
  for (size_t i = step + 1; i < rows; i++) {
    const GnRealBits magnitude = gn_magnitude(column[i]);
    pivot = magnitude > largest ? i : pivot;
    largest = magnitude > largest ? magnitude : largest;
  }
  return pivot;
}

GN_INLINE void exchange_rows(GnReal* a, GnRow* pivots, size_t rows, size_t one, size_t other) {
  const GnRow row = pivots[one];
  pivots[one] = pivots[other];
  pivots[other] = row;
  for (GnReal* column = a; column < a + rows * rows; column += rows) {
    const GnReal value = column[one];
    column[one] = column[other];
    column[other] = value;
  }
}

// Applies steps `first` to `first + steps - 1` to a later column.
GN_INLINE void update_column(GnReal* a, size_t rows, size_t first, size_t steps, size_t j) {
  GnReal* column = a + j * rows;
  const GnReal* panel = a + first * rows;
  GnReal u[PANEL] = {0};
  for (size_t c = 0; c < steps; c++) {
    u[c] = column[first + c];
    for (size_t earlier = 0; earlier < c; earlier++)
      u[c] = gn_eliminate(u[c], panel[earlier * rows + first + c], u[earlier]);
    column[first + c] = u[c];
  }
#pragma omp simd
  for (size_t i = first + steps; i < rows; i++) {
    GnReal value = column[i];
#pragma GCC unroll 4
    for (size_t c = 0; c < steps; c++) value = gn_eliminate(value, panel[c * rows + i], u[c]);
    column[i] = value;
  }
}

// Returns whether the pivot is singular.
GN_INLINE bool take_step(GnReal* a, GnRow* pivots, size_t rows, size_t step) {
  GnReal* column = a + step * rows;
  const size_t pivot = find_pivot(column, step, rows);
  const bool singular = gn_is_singular(column[pivot]);
  const GnReal reciprocal = gn_reciprocal(column[pivot]);
  if (pivot != step) exchange_rows(a, pivots, rows, step, pivot);
  column[step] = reciprocal;
#pragma omp simd
  for (size_t i = step + 1; i < rows; i++) column[i] *= reciprocal;
  return singular;
}

// Returns the block's first singular column, or `rows`.
GN_INLINE size_t factor_block(GnReal* a, GnRow* pivots, size_t rows) {
  size_t singular = rows;
  for (size_t i = 0; i < rows; i++) pivots[i] = (GnRow)i;
#pragma GCC unroll 3  // all the panels of a small block
  for (size_t first = 0; first < rows; first += PANEL) {
#pragma GCC unroll 4
    for (size_t c = 0; c < PANEL; c++) {
      if (first + c >= rows) break;
      if (c > 0) update_column(a, rows, first, c, first + c);
      if (take_step(a, pivots, rows, first + c)) singular = gn_min_size(singular, first + c);
    }
    for (size_t j = first + PANEL; j < rows; j++) update_column(a, rows, first, PANEL, j);
  }
  return singular;
}

GN_INLINE void factor_with_rows(size_t rows, const Work* work, size_t first, size_t end) {
  const GnFactors factors = work->factors;
  for (size_t block = first; block < end; block++) {
    const size_t singular = factor_block(factors.blocks.values + block * rows * rows,
                                         factors.pivots + block * rows, rows);
    if (singular < rows) gn_note_index(work->first_singular, block * rows + singular);
  }
}

GN_INLINE void factor_blocks(const void* state, size_t first, size_t end) {
  const Work* work = state;
  GN_WITH_CONSTANT_IF_SMALL(factor_with_rows, work->factors.blocks.rows, work, first, end);
}
GN_DEFINE_BLOCK_RANGE(factor_range, factor_blocks)

GnStatus gn_host_factor(const GnFactors* factors, const GnDispatch* dispatch,
                        size_t* singular_column) {
  (void)dispatch;
  atomic_size_t first_singular = GN_NO_INDEX;
  gn_share_blocks(&factors->blocks, factor_range(), &(Work){*factors, &first_singular});
  if (singular_column) *singular_column = first_singular;
  return gn_ok();
}
