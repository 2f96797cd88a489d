// What the block matrix and solver refuse, and what a refusal leaves behind.
#include <math.h>

#include "support/batch.h"
#include "support/vectors.h"

// The only code for bad input that the solvers of every release know.
#if GNOMON_SUNDIALS_HAS_HANDLERS
enum { BAD_INPUT = SUN_ERR_ARG_INCOMPATIBLE };
#else
enum { BAD_INPUT = SUNLS_ILL_INPUT };
#endif

TEST(the_constructors_name_what_is_wrong) {
  N_Vector y = N_VNew_Cuda(2050, sunctx);
  N_Vector other = N_VNew_Cuda(20, sunctx);
  CHECK(!Gnomon_NewBlockMatrix(y, 1025, GNOMON_ORDER_BY_CELL));
  CHECK_REPORT("a block must have 1 to 1024 rows, not 1025");
  CHECK(!Gnomon_NewBlockMatrix(y, 0, GNOMON_ORDER_BY_CELL));
  CHECK_REPORT("not 0");
  CHECK(!Gnomon_NewBlockMatrix(y, 3, GNOMON_ORDER_BY_CELL));
  CHECK_REPORT("2050, is not a positive multiple of the block's 3 rows");
  CHECK(!Gnomon_NewBlockMatrix(y, 2, (GnomonOrder)2));
  CHECK_REPORT("order 2 is unknown");
  CHECK(!Gnomon_NewBlockMatrix(NULL, 2, GNOMON_ORDER_BY_CELL));
  CHECK_PRINTED("the vector is NULL");

  SUNMatrix A = Gnomon_NewBlockMatrix(y, 2, GNOMON_ORDER_BY_CELL);
  CHECK(!Gnomon_NewBlockLU(other, A));
  CHECK_REPORT("the vector has length 20, but the matrix has 2050 rows");
  CHECK(!Gnomon_NewBlockLU(y, NULL));
  CHECK_PRINTED("the matrix is NULL");
  CHECK_OK(Gnomon_GetFailure(y));
  SUNMatDestroy(A);
  DESTROY(y, other);
}

static void check_solve_is_refused(const Batch* batch, SUNMatrix A, N_Vector b, const char* why) {
  CHECK_EQ(SUNLinSolSolve(batch->solver, A, batch->x, b, 0), BAD_INPUT);
  CHECK_REPORT(why);
  CHECK_EQ(SUNLinSolLastFlag(batch->solver), BAD_INPUT);
  CHECK_NE(Gnomon_GetFailure(batch->x), SUN_SUCCESS);
  CHECK_OK(Gnomon_ClearFailure(batch->x));
}

TEST(a_solve_needs_the_factors_of_its_own_latest_setup) {
  static const char why[] = "does not hold the factors";
  const Batch batch = new_batch(4, 5, GNOMON_ORDER_BY_CELL);
  SUNMatrix clone = SUNMatClone(batch.A);
  check_solve_is_refused(&batch, batch.A, batch.b, why);
  CHECK_OK(set_up(&batch));
  check_solve_is_refused(&batch, clone, batch.b, why);
  check_solve_is_refused(&batch, NULL, batch.b, "a matrix is NULL");
  CHECK_OK(solve_batch(&batch));
  CHECK_OK(SUNMatScaleAddI(1, batch.A));
  check_solve_is_refused(&batch, batch.A, batch.b, why);
  SUNMatDestroy(clone);
  free_batch(&batch);
}

TEST(vectors_of_other_lengths_and_overlapping_ones_are_refused) {
  const Batch batch = new_batch(4, 5, GNOMON_ORDER_BY_CELL);
  N_Vector longer = new_ramp(21, 1, 0);
  CHECK_OK(set_up(&batch));
  check_solve_is_refused(&batch, batch.A, longer,
                         "the input has length 21, but the matrix needs 20");

  Real* array = N_VGetDeviceArrayPointer(longer);
  N_Vector shifted = N_VMake_Cuda(20, NULL, array + 1, sunctx);
  N_VSetDeviceArrayPointer_Cuda(array, batch.x);
  check_solve_is_refused(&batch, batch.A, shifted, "the output overlaps the input");
  CHECK_NE(SUNMatMatvec(batch.A, batch.b, batch.b), 0);
  CHECK_REPORT("SUNMatMatvec: the output overlaps the input");
  DESTROY(longer, shifted);
  free_batch(&batch);
}

TEST(a_matrix_that_was_not_written_makes_setup_fail_until_that_is_cleared) {
  const Batch batch = new_batch(4, 5, GNOMON_ORDER_BY_CELL);
  const Batch wider = new_batch(2, 10, GNOMON_ORDER_BY_CELL);
  const Batch reordered = new_batch(4, 5, GNOMON_ORDER_BY_SPECIES);
  CHECK_EQ(SUNMatCopy(wider.A, batch.A), SUN_ERR_ARG_DIMSMISMATCH);
  CHECK_REPORT("the matrix has 4 blocks of 5 by 5, but needs 2 of 10 by 10");
  CHECK_EQ(SUNLinSolSetup(batch.solver, batch.A), BAD_INPUT);
  CHECK_REPORT("cannot be trusted");
  CHECK_NE(Gnomon_CopyBlocksFromDevice(batch.A, wider.values), 0);
  CHECK_REPORT("cannot be trusted");
  CHECK_OK(Gnomon_ClearMatrixFailure(batch.A));
  CHECK_OK(set_up(&batch));

  CHECK_EQ(SUNLinSolSetup(batch.solver, reordered.A), BAD_INPUT);
  CHECK_REPORT("for vectors in the other order");
  free_batch(&batch);
  free_batch(&wider);
  free_batch(&reordered);
}

TEST(the_first_block_whose_factors_are_not_finite_can_be_found) {
  const Batch batch = new_batch(100, 7, GNOMON_ORDER_BY_SPECIES);
  CHECK_OK(set_up(&batch));
  CHECK_EQ(Gnomon_FindNonFiniteBlock(batch.solver, batch.A), -1);
  *entry_of(&batch, 99, 6, 6) = (Real)NAN;
  CHECK_OK(set_up(&batch));
  CHECK_EQ(Gnomon_FindNonFiniteBlock(batch.solver, batch.A), 99);
  *entry_of(&batch, 41, 0, 3) = (Real)-INFINITY;
  CHECK_OK(set_up(&batch));
  CHECK_EQ(Gnomon_FindNonFiniteBlock(batch.solver, batch.A), 41);
  CHECK_EQ(Gnomon_GetSingularBlock(batch.solver), -1);
  CHECK_EQ(Gnomon_FindNonFiniteBlock(batch.solver, NULL), -1);
  CHECK_PRINTED("a matrix is NULL");
  free_batch(&batch);
}
