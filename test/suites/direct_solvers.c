// On the host backend, SUNDIALS's dense and band solvers can reach the data.
#include <sunlinsol/sunlinsol_band.h>
#include <sunlinsol/sunlinsol_dense.h>

#include "support/decay.h"
#include "support/vectors.h"

enum { N = 12 };

static void check_solves_with(SUNMatrix matrix,
                              SUNLinearSolver (*new_solver)(N_Vector, SUNMatrix, SUNContext)) {
  // A deferred clone is the hardest case: these solvers keep pointers across vector operations.
  N_Vector root = N_VNew_Cuda(N, sunctx);
  CHECK_OK(Gnomon_SetDeferred(root, SUNTRUE));
  N_Vector y = N_VClone(root);
  N_Vector minus_k = N_VClone(y);
  start_decay(y, minus_k);
  SUNLinearSolver direct = new_solver(y, matrix, sunctx);
  void* cvode = CVodeCreate(CV_BDF, sunctx);
  long jacobians = 0;
  long failures = 0;
  CHECK(direct);
  CHECK_OK(CVodeInit(cvode, decay, 0, y));
  CHECK_OK(run_cvode(cvode, y, minus_k, direct, matrix, 1));
  CHECK_OK(CVodeGetNumJacEvals(cvode, &jacobians));
  CHECK_GT(jacobians, 0);
  // The problem is linear, so with the right Jacobian Newton's method never fails.
  CHECK_OK(CVodeGetNumNonlinSolvConvFails(cvode, &failures));
  CHECK_EQ(failures, 0);
  CHECK(is_decayed(N_VGetArrayPointer(y), N, 1));
  CVodeFree(&cvode);
  CHECK_OK(SUNLinSolFree(direct));
  SUNMatDestroy(matrix);
  DESTROY(root, y, minus_k);
}

TEST(the_dense_solver_works) { check_solves_with(SUNDenseMatrix(N, N, sunctx), SUNLinSol_Dense); }

TEST(the_band_solver_works) { check_solves_with(SUNBandMatrix(N, 1, 1, sunctx), SUNLinSol_Band); }
