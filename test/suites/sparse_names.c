// The sparse matrix and the block solver under the names of SUNDIALS's cuSPARSE and cuSOLVER
// modules.
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sunlinsol/sunlinsol_cusolversp_batchqr.h>
#include <sunmatrix/sunmatrix_cusparse.h>

#include "support/batch.h"
#include "support/vectors.h"

#ifdef GNOMON_EMULATED
#include <emulator.h>
#endif

enum { BLOCKS = 50, ROWS = 3, ENTRIES = 7, VALUES = BLOCKS * ENTRIES };

// Row 0 is out of order, and row 1 has its diagonal twice.
static int starts[ROWS + 1] = {0, 2, 5, 7};
static int indices[ENTRIES] = {2, 0, 1, 0, 1, 1, 2};

static SUNMatrix new_sparse(cudaStream_t stream) {
  cusparseHandle_t handle = NULL;
  CHECK_OK(cusparseCreate(&handle));
  CHECK_OK(cusparseSetStream(handle, stream));
  SUNMatrix A = SUNMatrix_cuSparse_NewBlockCSR(BLOCKS, ROWS, ROWS, ENTRIES, handle, sunctx);
  CHECK(A);
  CHECK_OK(cusparseDestroy(handle));
  return A;
}

// Gives A whole numbers, so that sums are exact, and the batch the same matrix.
static void fill_with(SUNMatrix A, const Batch* batch, int* columns, Real* values) {
  memset(batch->values, 0, sizeof(Real) * BLOCKS * ROWS * ROWS);
  for (size_t k = 0; k < BLOCKS; k++) {
    for (size_t i = 0; i < ROWS; i++) {
      for (size_t p = (size_t)starts[i]; p < (size_t)starts[i + 1]; p++) {
        values[k * ENTRIES + p] = (Real)(1 + random_below(9));
        *entry_of(batch, k, i, (size_t)columns[p]) += values[k * ENTRIES + p];
      }
    }
  }
  CHECK_OK(SUNMatrix_cuSparse_CopyToDevice(A, values, starts, columns));
}

static void fill(SUNMatrix A, const Batch* batch, Real* values) {
  fill_with(A, batch, indices, values);
}

static void check_same_product(SUNMatrix A, const Batch* batch) {
  fill_ramp(batch->b, 1, 1);
  CHECK_OK(SUNMatMatvec(batch->A, batch->b, batch->x));
  Real* expected = read_values(batch->x);
  CHECK_OK(SUNMatMatvecSetup(A));
  CHECK_OK(SUNMatMatvec(A, batch->b, batch->x));
  Real* product = read_values(batch->x);
  for (size_t i = 0; i < (size_t)BLOCKS * ROWS; i++) CHECK_EQ(product[i], expected[i]);
  free(expected);
  free(product);
}

TEST(the_getters_follow_the_layout) {
  SUNMatrix A = new_sparse(NULL);
  CHECK_EQ(SUNMatGetID(A), SUNMATRIX_CUSPARSE);
  CHECK_EQ(SUNMatrix_cuSparse_SparseType(A), SUNMAT_CUSPARSE_BCSR);
  CHECK_EQ(SUNMatrix_cuSparse_Rows(A), 150);
  CHECK_EQ(SUNMatrix_cuSparse_Columns(A), 150);
  CHECK_EQ(SUNMatrix_cuSparse_NNZ(A), 350);
  CHECK_EQ(SUNMatrix_cuSparse_NumBlocks(A), BLOCKS);
  CHECK_EQ(SUNMatrix_cuSparse_BlockRows(A), ROWS);
  CHECK_EQ(SUNMatrix_cuSparse_BlockColumns(A), ROWS);
  CHECK_EQ(SUNMatrix_cuSparse_BlockNNZ(A), ENTRIES);
  CHECK_SAME(SUNMatrix_cuSparse_BlockData(A, 2), SUNMatrix_cuSparse_Data(A) + 14);
  CHECK(!SUNMatrix_cuSparse_BlockData(A, BLOCKS));
  CHECK_REPORT("no block 50");
  CHECK_EQ(cusparseGetMatIndexBase(SUNMatrix_cuSparse_MatDescr(A)), CUSPARSE_INDEX_BASE_ZERO);
  SUNMatDestroy(A);
}

TEST(the_operations_agree_with_those_of_the_dense_matrix) {
  const Batch batch = new_batch(BLOCKS, ROWS, GNOMON_ORDER_BY_CELL);
  SUNMatrix A = new_sparse(NULL);
  SUNMatrix B = SUNMatClone(A);
  Real values[VALUES];
  fill(A, &batch, values);
  CHECK_OK(Gnomon_CopyBlocksToDevice(batch.A, batch.values));
  check_same_product(A, &batch);

  CHECK_OK(SUNMatCopy(A, B));
  CHECK_OK(SUNMatScaleAdd_cuSparse(2, B, A));
  CHECK_OK(SUNMatScaleAddI_cuSparse(-2, B));
  CHECK_OK(batch.A->ops->scaleaddi(-6, batch.A));
  check_same_product(B, &batch);
  SUNMatDestroy(A);
  SUNMatDestroy(B);
  free_batch(&batch);
}

TEST(zero_wipes_the_pattern_unless_it_is_fixed) {
  for (int fixed = 0; fixed < 2; fixed++) {
    SUNMatrix A = new_sparse(NULL);
    CHECK_OK(SUNMatrix_cuSparse_SetFixedPattern(A, fixed));
    SUNMatrix B = SUNMatClone(A);
    Real values[VALUES] = {[VALUES - 1] = 1};
    int starts_after[ROWS + 1];
    int indices_after[ENTRIES];
    CHECK_OK(SUNMatrix_cuSparse_CopyToDevice(B, values, starts, indices));
    CHECK_OK(SUNMatZero(B));
    CHECK_OK(SUNMatrix_cuSparse_CopyFromDevice(B, values, starts_after, indices_after));
    CHECK_EQ(values[VALUES - 1], 0);
    CHECK_EQ(starts_after[ROWS], fixed ? ENTRIES : 0);
    CHECK_EQ(indices_after[ENTRIES - 1], fixed ? 2 : 0);
    SUNMatDestroy(A);
    SUNMatDestroy(B);
  }
}

TEST(a_setup_leaves_the_matrix_intact_on_any_stream_and_reports_a_singular_block) {
  cudaStream_t stream = on_gpu() ? new_stream() : NULL;
  Batch batch = new_batch(BLOCKS, ROWS, GNOMON_ORDER_BY_CELL);
  SUNMatrix A = new_sparse(stream);
  SUNLinearSolver S = SUNLinSol_cuSolverSp_batchQR(batch.b, A, NULL, sunctx);
  CHECK_EQ(SUNLinSolGetID(S), SUNLINEARSOLVER_CUSOLVERSP_BATCHQR);
  Real values[VALUES];
  Real after[VALUES];
  fill(A, &batch, values);
  CHECK_OK(SUNLinSolSetup(S, A));
  write_values(batch.b, batch.right);
  CHECK_OK(SUNLinSolSolve(S, A, batch.x, batch.b, 0));
  check_solved(&batch);
  CHECK_OK(SUNMatrix_cuSparse_CopyFromDevice(A, after, NULL, NULL));
  for (size_t k = 0; k < VALUES; k++) CHECK_EQ(after[k], values[k]);

  memset(values + (size_t)17 * ENTRIES, 0, ENTRIES * sizeof(Real));
  CHECK_OK(SUNMatrix_cuSparse_CopyToDevice(A, values, NULL, NULL));
  CHECK_EQ(SUNLinSolSetup(S, A), SUNLS_LUFACT_FAIL);
  CHECK_EQ(Gnomon_GetSingularBlock(S), 17);

  size_t bytes[2] = {0};
  char* description = NULL;
  SUNLinSol_cuSolverSp_batchQR_GetDeviceSpace(S, &bytes[0], &bytes[1]);
  CHECK_EQ(bytes[0], sizeof(Real) * BLOCKS * ROWS * ROWS);
  SUNLinSol_cuSolverSp_batchQR_SetDescription(S, "cells");
  SUNLinSol_cuSolverSp_batchQR_GetDescription(S, &description);
  CHECK_TEXT(description, "cells");
  CHECK_OK(SUNLinSolFree(S));
  SUNMatDestroy(A);
  free_batch(&batch);
  if (stream) CHECK_OK(cudaStreamDestroy(stream));
}

TEST(a_pattern_that_would_give_a_wrong_answer_is_refused) {
  const Batch batch = new_batch(BLOCKS, ROWS, GNOMON_ORDER_BY_CELL);
  SUNMatrix A = new_sparse(NULL);
  SUNMatrix B = new_sparse(NULL);
  SUNLinearSolver S = SUNLinSol_cuSolverSp_batchQR(batch.b, A, NULL, sunctx);
  Real values[VALUES];
  fill(B, &batch, values);
  int other[ENTRIES] = {2, 0, 1, 0, 1, 1, 0};
  CHECK_OK(SUNMatrix_cuSparse_CopyToDevice(A, values, starts, other));
  CHECK_NE(SUNMatScaleAdd_cuSparse(1, A, B), 0);
  CHECK_REPORT("different patterns");
  CHECK_OK(Gnomon_ClearSparseMatrixFailure(A));

  other[0] = ROWS;
  CHECK_OK(SUNMatrix_cuSparse_CopyToDevice(A, NULL, NULL, other));
  CHECK_OK(SUNMatMatvec(A, fill_ramp(batch.b, 1, 0), batch.x));
  Real* product = read_values(batch.x);
  CHECK(isnan(product[0]) && !isnan(product[1]));
  free(product);
  CHECK_LT(SUNLinSolSetup(S, A), 0);
  CHECK_REPORT("row 0 of the pattern has column 3, of 3");
  CHECK_NE(Gnomon_GetFailure(batch.b), SUN_SUCCESS);
  CHECK_OK(Gnomon_ClearFailure(batch.b));

  CHECK_OK(SUNMatrix_cuSparse_CopyToDevice(A, NULL, (int[]){1, 3, 6, 7}, indices));
  CHECK_OK(SUNMatMatvec(A, batch.b, batch.x));
  CHECK_NAN(N_VMin(batch.x));
  CHECK_NE(SUNMatScaleAddI_cuSparse(1, A), 0);
  CHECK_REPORT("row starts must count from 0, but the first is 1");
  CHECK_OK(Gnomon_ClearMatrixFailure(A));
  CHECK_LT(SUNLinSolSetup(S, A), 0);
  CHECK_REPORT("row starts must count from 0");
  CHECK_OK(SUNLinSolFree(S));
  SUNMatDestroy(A);
  SUNMatDestroy(B);
  free_batch(&batch);
}

// Only row 1 has its diagonal, as where a network stores none for a species that is only produced.
static int indices_without_diagonal[ENTRIES] = {2, 1, 1, 0, 2, 1, 0};

static void fill_without_diagonal(SUNMatrix A, const Batch* batch) {
  Real values[VALUES];
  fill_with(A, batch, indices_without_diagonal, values);
  CHECK_OK(Gnomon_CopyBlocksToDevice(batch->A, batch->values));
}

// The batch's dense matrix holds what A should.
static void check_same_solution(SUNLinearSolver S, SUNMatrix A, const Batch* batch) {
  CHECK_OK(Gnomon_CopyBlocksFromDevice(batch->A, batch->values));
  write_values(batch->b, batch->right);
  CHECK_OK(SUNLinSolSolve(S, A, batch->x, batch->b, 0));
  check_solved(batch);
}

TEST(the_identity_is_added_where_the_pattern_has_no_diagonal) {
  const Batch batch = new_batch(BLOCKS, ROWS, GNOMON_ORDER_BY_CELL);
  SUNMatrix A = new_sparse(NULL);
  SUNMatrix B = SUNMatClone(A);
  SUNLinearSolver S = SUNLinSol_cuSolverSp_batchQR(batch.b, A, NULL, sunctx);
  fill_without_diagonal(A, &batch);
  for (int repeat = 0; repeat < 2; repeat++) {
    CHECK_OK(SUNMatScaleAddI(-2, A));
    CHECK_OK(SUNMatScaleAddI(-2, batch.A));
    check_same_product(A, &batch);
  }
  CHECK_OK(SUNMatCopy(A, B));
  CHECK_OK(SUNMatScaleAdd(2, B, A));
  CHECK_OK(SUNMatScaleAdd(2, batch.A, batch.A));
  check_same_product(B, &batch);
  CHECK_OK(SUNLinSolSetup(S, B));
  check_same_solution(S, B, &batch);

  fill_without_diagonal(B, &batch);
  check_same_product(B, &batch);
  CHECK_OK(SUNMatrix_cuSparse_SetFixedPattern(A, SUNTRUE));
  CHECK_OK(SUNMatZero(A));
  CHECK_OK(SUNMatZero(batch.A));
  check_same_product(A, &batch);
  CHECK_OK(SUNLinSolFree(S));
  SUNMatDestroy(A);
  SUNMatDestroy(B);
  free_batch(&batch);
}

TEST(a_solve_factors_again_if_the_matrix_has_changed_or_is_another) {
  const Batch batch = new_batch(BLOCKS, ROWS, GNOMON_ORDER_BY_CELL);
  SUNMatrix A = new_sparse(NULL);
  SUNMatrix B = new_sparse(NULL);
  SUNLinearSolver S = SUNLinSol_cuSolverSp_batchQR(batch.b, A, NULL, sunctx);
  fill_without_diagonal(A, &batch);
  CHECK_GE(SUNLinSolSetup(S, A), 0);
  CHECK_OK(SUNMatScaleAddI(128, A));
  CHECK_OK(SUNMatScaleAddI(128, batch.A));
  check_same_solution(S, A, &batch);
  const uint64_t launches = counter_of(batch.b, GNOMON_COUNTER_LAUNCHES);
  check_same_solution(S, A, &batch);
  CHECK_EQ(counter_of(batch.b, GNOMON_COUNTER_LAUNCHES), launches + 1);

  Real values[VALUES];
  fill(B, &batch, values);
  CHECK_OK(Gnomon_CopyBlocksToDevice(batch.A, batch.values));
  check_same_solution(S, B, &batch);
  CHECK_OK(SUNMatZero(B));
  CHECK_EQ(SUNLinSolSolve(S, B, batch.x, batch.b, 0), SUNLS_LUFACT_FAIL);
  CHECK_EQ(Gnomon_FindNonFiniteBlock(S, B), 0);
  CHECK_LT(SUNLinSolSolve(S, batch.A, batch.x, batch.b, 0), 0);
  CHECK_REPORT("not a sparse matrix");
  CHECK_NE(Gnomon_GetFailure(batch.x), SUN_SUCCESS);
  CHECK_OK(SUNLinSolFree(S));
  SUNMatDestroy(A);
  SUNMatDestroy(B);
  free_batch(&batch);
}

#ifdef GNOMON_EMULATED
// What CVODE does in its setups, and ARKODE with a mass matrix.
static void set_up_as_an_integrator(SUNLinearSolver S, SUNMatrix A, SUNMatrix saved, SUNMatrix M) {
  CHECK_OK(SUNMatZero(A));
  CHECK_OK(SUNMatCopy(A, saved));
  CHECK_OK(SUNMatScaleAddI(1, A));
  CHECK_OK(SUNLinSolSetup(S, A));
  CHECK_OK(SUNMatCopy(saved, A));
  CHECK_OK(SUNMatScaleAdd(1, A, M));
  CHECK_GE(SUNLinSolSetup(S, A), 0);
}

TEST(a_fixed_pattern_is_fetched_once_and_again_when_it_is_replaced) {
  const Batch batch = new_batch(BLOCKS, ROWS, GNOMON_ORDER_BY_CELL);
  SUNMatrix A = new_sparse(NULL);
  CHECK_OK(SUNMatrix_cuSparse_SetFixedPattern(A, SUNTRUE));
  SUNMatrix saved = SUNMatClone(A);
  SUNMatrix M = SUNMatClone(A);
  SUNLinearSolver S = SUNLinSol_cuSolverSp_batchQR(batch.b, A, NULL, sunctx);
  Real values[VALUES];
  fill(A, &batch, values);
  fill(M, &batch, values);
  set_up_as_an_integrator(S, A, saved, M);
  const size_t copies = emulator_state()->count[EMULATED_COPY];
  set_up_as_an_integrator(S, A, saved, M);
  CHECK_EQ(emulator_state()->count[EMULATED_COPY], copies);

  CHECK_OK(SUNMatrix_cuSparse_CopyToDevice(M, NULL, NULL, (int[ENTRIES]){ROWS}));
  CHECK_NE(SUNMatScaleAdd(1, A, M), 0);
  CHECK_REPORT("different patterns");
  CHECK_OK(Gnomon_ClearMatrixFailure(A));
  CHECK_OK(SUNMatCopy(M, A));
  CHECK_LT(SUNLinSolSetup(S, A), 0);
  CHECK_REPORT("row 0 of the pattern has column 3");
  CHECK_OK(SUNLinSolFree(S));
  SUNMatDestroy(A);
  SUNMatDestroy(saved);
  SUNMatDestroy(M);
  free_batch(&batch);
}

TEST(a_solver_that_does_not_fit_names_the_size_of_its_dense_factors) {
  cusparseHandle_t handle = NULL;
  CHECK_OK(cusparseCreate(&handle));
  SUNMatrix A = SUNMatrix_cuSparse_NewBlockCSR(2000, 1000, 1000, 1, handle, sunctx);
  N_Vector y = N_VNew_Cuda(2000000, sunctx);
  CHECK(!SUNLinSol_cuSolverSp_batchQR(y, A, NULL, sunctx));
  CHECK_REPORT(sizeof(Real) == 8 ? "16000000000 bytes (16 GB) for dense blocks" : "(8 GB)");
  SUNMatDestroy(A);
  DESTROY(y);
  CHECK_OK(cusparseDestroy(handle));
}
#endif

TEST(a_plain_matrix_may_be_rectangular_and_wrap_the_caller_s_arrays) {
  cusparseHandle_t handle = NULL;
  CHECK_OK(cusparseCreate(&handle));
  SUNMatrix A = SUNMatrix_cuSparse_NewCSR(2, 3, 3, handle, sunctx);
  SUNMatrix roomy = SUNMatrix_cuSparse_NewCSR(2, 3, 5, handle, sunctx);
  Real values[] = {1, 2, 3};
  CHECK_OK(SUNMatrix_cuSparse_CopyToDevice(A, values, (int[]){0, 2, 3}, (int[]){0, 2, 1}));
  cusparseMatDescr_t descriptor = SUNMatrix_cuSparse_MatDescr(A);
  SUNMatrix view = SUNMatrix_cuSparse_MakeCSR(
      descriptor, 2, 3, 3, SUNMatrix_cuSparse_IndexPointers(A), SUNMatrix_cuSparse_IndexValues(A),
      SUNMatrix_cuSparse_Data(A), handle, sunctx);
  CHECK_OK(SUNMatCopy(view, roomy));
  N_Vector x = new_ramp(3, 1, 1);
  N_Vector y = new_ramp(2, 0, 0);
  CHECK_OK(SUNMatMatvec(roomy, x, y));
  CHECK_RAMP(y, 7, -1);

  CHECK_NE(SUNMatCopy(roomy, view), 0);
  CHECK_REPORT("5 entries in the source, but 3 in the copy");
  CHECK_OK(cusparseSetMatIndexBase(descriptor, CUSPARSE_INDEX_BASE_ONE));
  CHECK(!SUNMatrix_cuSparse_MakeCSR(descriptor, 2, 3, 3, starts, indices, values, handle, sunctx));
  CHECK_REPORT("count from 0");
  SUNMatDestroy(view);
  SUNMatDestroy(roomy);
  SUNMatDestroy(A);
  DESTROY(x, y);
  CHECK_OK(cusparseDestroy(handle));
}
