#include "support/batch.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/vectors.h"

static Batch new_unfilled(size_t count, size_t rows, GnomonOrder order) {
  CHECK(count > 0 && rows > 0);
  Batch batch = {count,
                 rows,
                 order,
                 calloc(count * rows * rows, sizeof(Real)),
                 calloc(count * rows, sizeof(Real)),
                 .b = N_VNew_Cuda((sunindextype)(count * rows), sunctx)};
  CHECK(batch.values && batch.right && batch.b);
  batch.x = N_VClone(batch.b);
  batch.A = Gnomon_NewBlockMatrix(batch.b, (sunindextype)rows, order);
  batch.solver = Gnomon_NewBlockLU(batch.b, batch.A);
  CHECK(batch.x && batch.A && batch.solver);
  CHECK_OK(SUNLinSolInitialize(batch.solver));
  return batch;
}

Batch new_batch(size_t count, size_t rows, GnomonOrder order) {
  const Batch batch = new_unfilled(count, rows, order);
  for (size_t k = 0; k < count * rows * rows; k++)
    batch.values[k] = random_value() * (Real)(1 << random_below(4));
  for (size_t k = 0; k < count * rows; k++) batch.right[k] = random_value();
  return batch;
}

Batch host_twin_of(const Batch* batch) {
  CHECK_OK(Gnomon_SetBackend(GNOMON_BACKEND_HOST));
  const Batch twin = new_unfilled(batch->count, batch->rows, batch->order);
  CHECK_OK(Gnomon_SetBackend(GNOMON_BACKEND_UNSET));
  memcpy(twin.values, batch->values, batch->count * batch->rows * batch->rows * sizeof(Real));
  memcpy(twin.right, batch->right, batch->count * batch->rows * sizeof(Real));
  return twin;
}

void free_batch(const Batch* batch) {
  CHECK_OK(SUNLinSolFree(batch->solver));
  SUNMatDestroy(batch->A);
  DESTROY(batch->b, batch->x);
  free(batch->values);
  free(batch->right);
}

Real* entry_of(const Batch* batch, size_t block, size_t i, size_t j) {
  return &batch->values[(block * batch->rows + j) * batch->rows + i];
}

size_t element_of(const Batch* batch, size_t block, size_t i) {
  return batch->order == GNOMON_ORDER_BY_CELL ? block * batch->rows + i : i * batch->count + block;
}

int set_up(const Batch* batch) {
  CHECK_OK(Gnomon_CopyBlocksToDevice(batch->A, batch->values));
  return SUNLinSolSetup(batch->solver, batch->A);
}

int solve_batch(const Batch* batch) {
  write_values(batch->b, batch->right);
  return SUNLinSolSolve(batch->solver, batch->A, batch->x, batch->b, 0);
}

// The normwise backward error is the residual over |A| |x| + |b|. The worst case has the cube of
// the rows times the growth of the pivots in it. Random matrices stay far below one rounding for
// each row, and a single wrong or dropped term exceeds that.
bool solves_block(const Batch* batch, const Real* x, size_t block) {
  long double residual = 0;
  long double scale = 0;
  for (size_t i = 0; i < batch->rows; i++) {
    long double sum = -(long double)batch->right[element_of(batch, block, i)];
    long double magnitudes = fabsl(sum);
    for (size_t j = 0; j < batch->rows; j++) {
      const long double term =
          (long double)*entry_of(batch, block, i, j) * (long double)x[element_of(batch, block, j)];
      sum += term;
      magnitudes += fabsl(term);
    }
    if (!isfinite(sum)) return false;
    residual = fmaxl(residual, fabsl(sum));
    scale = fmaxl(scale, magnitudes);
  }
  return residual <= (long double)(batch->rows + 2) * (long double)SUN_UNIT_ROUNDOFF * scale;
}

void check_solved(const Batch* batch) {
  Real* x = read_values(batch->x);
  for (size_t block = 0; block < batch->count; block++)
    if (!solves_block(batch, x, block)) FAIL("block %zu is not solved", block);
  free(x);
}
