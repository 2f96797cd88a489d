// Solves with the blocks' factors on the host backend, four columns at a time.
#include "sunlinsol/lu/formulas.h"
#include "sunlinsol/lu/small_sizes.h"
#include "sunmatrix/each_block.h"

enum { PANEL = 4 };

// Substitutes with `count` columns of L, from `first` on.
GN_INLINE void substitute_forward(const GnReal* a, size_t rows, size_t first, size_t count,
                                  GnReal* x) {
  const GnReal* panel = a + first * rows;
  GnReal known[PANEL] = {0};
  for (size_t c = 0; c < count; c++) {
    known[c] = x[first + c];
    for (size_t earlier = 0; earlier < c; earlier++)
      known[c] = gn_eliminate(known[c], panel[earlier * rows + first + c], known[earlier]);
    x[first + c] = known[c];
  }
  if (count < PANEL) return;  // the last columns, with no rows below them
#pragma omp simd
  for (size_t i = first + PANEL; i < rows; i++) {
    GnReal value = x[i];
    for (size_t c = 0; c < PANEL; c++) value = gn_eliminate(value, panel[c * rows + i], known[c]);
    x[i] = value;
  }
}

// Substitutes with `count` columns of U, from `last` down.
GN_INLINE void substitute_backward(const GnReal* a, size_t rows, size_t last, size_t count,
                                   GnReal* x) {
  GnReal known[PANEL] = {0};
  for (size_t c = 0; c < count; c++) {
    known[c] = x[last - c];
    for (size_t earlier = 0; earlier < c; earlier++)
      known[c] = gn_eliminate(known[c], a[(last - earlier) * rows + last - c], known[earlier]);
    known[c] *= a[(last - c) * (rows + 1)];
    x[last - c] = known[c];
  }
  if (count < PANEL) return;
#pragma omp simd
  for (size_t i = 0; i < last + 1 - PANEL; i++) {
    GnReal value = x[i];
    for (size_t c = 0; c < PANEL; c++)
      value = gn_eliminate(value, a[(last - c) * rows + i], known[c]);
    x[i] = value;
  }
}

GN_INLINE void solve_block(const GnReal* a, size_t rows, GnReal* x) {
  const size_t rest = rows % PANEL;
  for (size_t first = 0; first + PANEL <= rows; first += PANEL)
    substitute_forward(a, rows, first, PANEL, x);
  substitute_forward(a, rows, rows - rest, rest, x);
  for (size_t end = rows; end >= PANEL; end -= PANEL)
    substitute_backward(a, rows, end - 1, PANEL, x);
  if (rest > 0) substitute_backward(a, rows, rest - 1, rest, x);
}

GN_INLINE void solve_with_rows(size_t rows, GnSolve solve, GnReal* x, size_t first, size_t end) {
  const GnBlocks* blocks = &solve.factors.blocks;
  for (size_t block = first; block < end; block++) {
    const GnSegment segment = gn_segment(blocks, block, rows);
    const GnRow* pivots = solve.factors.pivots + block * rows;
    for (size_t i = 0; i < rows; i++) x[i] = solve.b[gn_element(segment, pivots[i])];
    solve_block(blocks->values + block * rows * rows, rows, x);
    for (size_t i = 0; i < rows; i++) solve.x[gn_element(segment, i)] = x[i];
  }
}

GN_INLINE void solve_blocks(const void* work, size_t first, size_t end) {
  const GnSolve* solve = work;
  _Alignas(64) GnReal x[GNOMON_MAX_BLOCK_ROWS];
  GN_WITH_CONSTANT_IF_SMALL(solve_with_rows, solve->factors.blocks.rows, *solve, x, first, end);
}
GN_DEFINE_BLOCK_RANGE(solve_range, solve_blocks)

GnStatus gn_host_solve(const GnSolve* solve, cudaStream_t stream) {
  (void)stream;
  gn_share_blocks(&solve->factors.blocks, solve_range(), solve);
  return gn_ok();
}
