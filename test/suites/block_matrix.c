// The block matrix's operations.
#include <math.h>
#include <stdlib.h>

#include "support/batch.h"
#include "support/user_code.h"
#include "support/vectors.h"

static Real* read_matrix(const Batch* like, SUNMatrix A) {
  Real* values = calloc(like->count * like->rows * like->rows + 1, sizeof *values);
  CHECK(values);
  CHECK_OK(Gnomon_CopyBlocksFromDevice(A, values));
  return values;
}

static Real fused(Real a, Real b, Real c) {
  return sizeof(Real) == sizeof(double) ? (Real)fma((double)a, (double)b, (double)c)
                                        : (Real)fmaf((float)a, (float)b, (float)c);
}

TEST(element_wise_operations_reach_every_entry) {
  const size_t sizes[] = {1, 3, 22, 100};
  const Real c = SUN_RCONST(-0.3);
  for (size_t s = 0; s < COUNT_OF(sizes); s++) {
    const size_t rows = sizes[s];
    const Batch batch = new_batch(7, rows, GNOMON_ORDER_BY_CELL);
    CHECK_OK(Gnomon_CopyBlocksToDevice(batch.A, batch.values));
    SUNMatrix B = SUNMatClone(batch.A);
    CHECK_OK(SUNMatCopy(batch.A, B));
    CHECK_OK(SUNMatScaleAddI(c, B));
    Real* shifted = read_matrix(&batch, B);
    CHECK_OK(SUNMatScaleAdd(c, B, batch.A));
    Real* sum = read_matrix(&batch, B);
    CHECK_OK(SUNMatZero(batch.A));
    Real* zeros = read_matrix(&batch, batch.A);
    for (size_t k = 0; k < 7 * rows * rows; k++) {
      const bool on_diagonal = k % rows == k / rows % rows;
      CHECK_BITS(shifted[k], fused(c, batch.values[k], on_diagonal ? 1 : 0));
      CHECK_BITS(sum[k], fused(c, shifted[k], batch.values[k]));
      CHECK_BITS(zeros[k], 0);
    }
    free(shifted);
    free(sum);
    free(zeros);
    SUNMatDestroy(B);
    free_batch(&batch);
  }
}

static void check_product(const Batch* batch, bool transposed) {
  Real* y = read_values(batch->x);
  for (size_t block = 0; block < batch->count; block++) {
    for (size_t i = 0; i < batch->rows; i++) {
      Real sum = 0;
      for (size_t j = 0; j < batch->rows; j++)
        sum = fused(*(transposed ? entry_of(batch, block, j, i) : entry_of(batch, block, i, j)),
                    batch->right[element_of(batch, block, j)], sum);
      CHECK_BITS(y[element_of(batch, block, i)], sum);
    }
  }
  free(y);
}

TEST(products_add_their_terms_in_order_for_both_orders_of_vectors) {
  for (GnomonOrder order = GNOMON_ORDER_BY_CELL; order <= GNOMON_ORDER_BY_SPECIES; order++) {
    const Batch batch = new_batch(90, 21, order);
    CHECK_OK(Gnomon_CopyBlocksToDevice(batch.A, batch.values));
    write_values(batch.b, batch.right);
    CHECK_OK(SUNMatMatvec(batch.A, batch.b, batch.x));
    check_product(&batch, false);
#if GNOMON_SUNDIALS_HAS_TRANSPOSED_PRODUCT
    CHECK_OK(SUNMatHermitianTransposeVec(batch.A, batch.b, batch.x));
    check_product(&batch, true);
#endif
    free_batch(&batch);
  }
}

TEST(a_matrix_takes_its_vector_s_helper_and_outlives_both) {
  SUNMemoryHelper helper = SUNMemoryHelper_Cuda(sunctx);
  N_Vector y = N_VNewWithMemHelp_Cuda(12, SUNFALSE, helper, sunctx);
  const SUNMemoryType type = on_gpu() ? SUNMEMTYPE_DEVICE : SUNMEMTYPE_HOST;
  const size_t before = statistics_of(helper, type).bytes;
  SUNMatrix A = Gnomon_NewBlockMatrix(y, 4, GNOMON_ORDER_BY_CELL);
  CHECK_EQ(statistics_of(helper, type).bytes - before, 48 * sizeof(Real));
  DESTROY(y);
  CHECK_OK(SUNMemoryHelper_Destroy(helper));

  CHECK_EQ(SUNMatGetID(A), SUNMATRIX_CUSTOM);
  CHECK_EQ(Gnomon_GetBlockRows(A), 4);
  CHECK_EQ(Gnomon_GetBlockCount(A), 3);
  CHECK_OK(SUNMatZero(A));
  CHECK_OK(SUNMatScaleAddI(0, A));
  Real values[48];
  CHECK_OK(Gnomon_CopyBlocksFromDevice(A, values));
  CHECK_EQ(values[47], 1);
  SUNMatDestroy(A);
}

ORDERING_TEST(a_matrix_may_move_to_another_stream_and_its_solver_follows) {
  cudaStream_t first = on_gpu() ? new_stream() : NULL;
  cudaStream_t second = on_gpu() ? new_stream() : NULL;
  cudaStream_t seen = NULL;
  N_Vector y = new_ramp(6, 2, 2);
  CHECK_OK(Gnomon_SetStream(y, first));
  SUNMatrix A = Gnomon_NewBlockMatrix(y, 2, GNOMON_ORDER_BY_CELL);
  SUNLinearSolver lu = Gnomon_NewBlockLU(y, A);
  CHECK_OK(Gnomon_GetMatrixStream(A, &seen));
  CHECK_SAME(seen, first);
  CHECK_OK(Gnomon_SetStream(y, second));
  keep_busy(first);
  CHECK_OK(SUNMatZero(A));
  CHECK_OK(SUNMatScaleAddI(0, A));
  if (first) CHECK_OK(cudaStreamDestroy(first));

  CHECK_OK(Gnomon_SetMatrixStream(A, second));
  CHECK_OK(Gnomon_GetMatrixStream(A, &seen));
  CHECK_SAME(seen, second);
  CHECK_OK(SUNMatScaleAddI(1, A));
  CHECK_OK(SUNLinSolSetup(lu, A));
  CHECK_OK(SUNLinSolSolve(lu, A, y, y, 0));
  CHECK_RAMP(y, 1, 1);
  CHECK_OK(SUNLinSolFree(lu));
  SUNMatDestroy(A);
  DESTROY(y);
  if (second) CHECK_OK(cudaStreamDestroy(second));
}

// As a Jacobian function on the CPU does, straight after the solver's SUNMatZero.
ORDERING_TEST(a_managed_matrix_keeps_what_the_cpu_writes_through_its_pointer) {
  N_Vector y = N_VNewManaged_Cuda(2, sunctx);
  SUNMatrix A = Gnomon_NewBlockMatrix(y, 1, GNOMON_ORDER_BY_CELL);
  Real* values = NULL;
  for (int jacobian = 0; jacobian < 2; jacobian++) {
    Real copied[2];
    keep_busy(NULL);
    CHECK_OK(SUNMatZero(A));
    if (!values) values = Gnomon_GetBlockValues(A);
    values[1] = 5;
    CHECK_OK(Gnomon_CopyBlocksFromDevice(A, copied));
    CHECK_EQ(copied[0], 0);
    CHECK_EQ(copied[1], 5);
  }
  SUNMatDestroy(A);
  DESTROY(y);
}
