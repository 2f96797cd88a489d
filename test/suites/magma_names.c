// The block matrix and solver under the names of SUNDIALS's MAGMA modules.
#include <math.h>
#include <stdlib.h>
#include <sunlinsol/sunlinsol_magmadense.h>
#include <sunmatrix/sunmatrix_magmadense.h>

#include "support/batch.h"
#include "support/vectors.h"

static SUNMatrix new_matrix(sunindextype blocks, sunindextype rows, sunindextype columns) {
  SUNMemoryHelper helper = SUNMemoryHelper_Cuda(sunctx);
  SUNMatrix A =
      SUNMatrix_MagmaDenseBlock(blocks, rows, columns, SUNMEMTYPE_DEVICE, helper, NULL, sunctx);
  CHECK_OK(SUNMemoryHelper_Destroy(helper));
  return A;
}

static Batch new_magma_batch(size_t count, size_t rows) {
  Batch batch = new_batch(count, rows, GNOMON_ORDER_BY_CELL);
  CHECK_OK(SUNLinSolFree(batch.solver));
  SUNMatDestroy(batch.A);
  batch.A = new_matrix((sunindextype)count, (sunindextype)rows, (sunindextype)rows);
  batch.solver = SUNLinSol_MagmaDense(batch.b, batch.A, sunctx);
  CHECK(batch.A && batch.solver);
  return batch;
}

TEST(sizes_and_addresses_follow_the_layout) {
  SUNMatrix A = new_matrix(5, 3, 2);
  CHECK_EQ(SUNMatGetID(A), SUNMATRIX_MAGMADENSE);
  CHECK_EQ(SUNMatrix_MagmaDense_Rows(A), 15);
  CHECK_EQ(SUNMatrix_MagmaDense_Columns(A), 10);
  CHECK_EQ(SUNMatrix_MagmaDense_LData(A), 30);
  CHECK_EQ(SUNMatrix_MagmaDense_NumBlocks(A), 5);
  CHECK_EQ(SUNMatrix_MagmaDense_BlockRows(A), 3);
  CHECK_EQ(SUNMatrix_MagmaDense_BlockColumns(A), 2);
  CHECK_EQ(SUNMatrix_MagmaDense_BlockLData(A), 6);

  Real* data = SUNMatrix_MagmaDense_Data(A);
  CHECK_SAME(SUNMatrix_MagmaDense_Block(A, 4), data + 24);
  CHECK_SAME(SUNMatrix_MagmaDense_Column(A, 9), data + 27);
  CHECK_SAME(SUNMatrix_MagmaDense_BlockColumn(A, 2, 1), data + 15);
  CHECK(!SUNMatrix_MagmaDense_BlockColumn(A, 2, 2));
  CHECK_REPORT("no column 2 in block 2");
  CHECK(!SUNMatrix_MagmaDense_Block(A, -1));
  CHECK_REPORT("in block -1");

  Real** pointers = SUNMatrix_MagmaDense_BlockData(A);
  CHECK_SAME(SUNMatrix_MagmaDense_BlockData(A), pointers);
  Real* last = on_gpu() ? NULL : pointers[4];
  if (on_gpu())
    CHECK_OK(cudaMemcpy((void*)&last, (void*)(pointers + 4), sizeof last, cudaMemcpyDefault));
  CHECK_SAME(last, data + 24);
  SUNMatDestroy(A);
}

TEST(blocks_need_not_be_square_except_for_the_solver) {
  SUNMatrix A = new_matrix(2, 3, 2);
  N_Vector x = new_ramp(4, 1, 1);
  N_Vector y = new_ramp(6, 0, 0);
  Real values[] = {1, 2, 3, 4, 5, 6, 0, 0, 0, 1, 1, 1};
  CHECK_OK(SUNMatrix_MagmaDense_CopyToDevice(A, values));
  SUNMatrix B = SUNMatClone_MagmaDense(A);
  CHECK_OK(SUNMatZero_MagmaDense(B));
  CHECK_OK(SUNMatScaleAdd_MagmaDense(7, B, A));
  CHECK_OK(SUNMatScaleAddI_MagmaDense(2, B));
  CHECK_OK(SUNMatCopy_MagmaDense(B, A));
  CHECK_OK(SUNMatMatvecSetup(A));
  CHECK_OK(SUNMatMatvec_MagmaDense(A, x, y));
  const Real expected[] = {19, 26, 30, 11, 12, 8};
  Real* product = read_values(y);
  for (size_t i = 0; i < COUNT_OF(expected); i++) CHECK_EQ(product[i], expected[i]);
  free(product);
  CHECK_OK(SUNMatrix_MagmaDense_CopyFromDevice(A, values));
  CHECK_EQ(values[4], 11);

  CHECK(!SUNLinSol_MagmaDense(y, A, sunctx));
  CHECK_REPORT("the blocks are not square: 3 by 2");
  SUNMatDestroy(A);
  SUNMatDestroy(B);
  DESTROY(x, y);
}

TEST(bad_sizes_are_refused) {
  CHECK(!new_matrix(0, 3, 3));
  CHECK_REPORT("not 0 blocks of 3 by 3");
  CHECK(!new_matrix(INT32_MAX, INT32_MAX, INT32_MAX));
  CHECK_REPORT("too large to allocate");
  SUNMatrix A = new_matrix(1, 1025, 1025);
  N_Vector y = N_VNew_Cuda(1025, sunctx);
  CHECK(!SUNLinSol_MagmaDense(y, A, sunctx));
  CHECK_REPORT("at most 1024 rows, not 1025");
  SUNMatDestroy(A);
  DESTROY(y);
}

TEST(a_singular_block_is_reported_unless_the_solver_is_asynchronous) {
  const Batch batch = new_magma_batch(6, 4);
  CHECK_EQ(SUNLinSolGetID(batch.solver), SUNLINEARSOLVER_MAGMADENSE);
  CHECK_OK(set_up(&batch));
  CHECK_OK(solve_batch(&batch));
  check_solved(&batch);

  for (size_t i = 0; i < 4; i++) *entry_of(&batch, 2, i, 3) = 0;
  CHECK_EQ(set_up(&batch), SUNLS_LUFACT_FAIL);
  CHECK_EQ(SUNLinSolLastFlag_MagmaDense(batch.solver), 12);

  CHECK_OK(SUNLinSol_MagmaDense_SetAsync(batch.solver, SUNTRUE));
  CHECK_OK(set_up(&batch));
  CHECK_OK(solve_batch(&batch));
  Real* x = read_values(batch.x);
  CHECK(isnan(x[8]) && solves_block(&batch, x, 1) && solves_block(&batch, x, 3));
  free(x);
  free_batch(&batch);
}

TEST(a_failure_of_the_matrix_reaches_the_vectors) {
  const Batch batch = new_magma_batch(6, 4);
  CHECK_NE(SUNMatrix_MagmaDense_CopyToDevice(batch.A, NULL), 0);
  CHECK_REPORT("the host's array is NULL");
  CHECK_OK(Gnomon_GetFailure(batch.b));
  CHECK_LT(SUNLinSolSetup(batch.solver, batch.A), 0);
  CHECK_REPORT("cannot be trusted");
  CHECK_NE(Gnomon_GetFailure(batch.b), SUN_SUCCESS);
  free_batch(&batch);
}
