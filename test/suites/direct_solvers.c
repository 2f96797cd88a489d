// SUNDIALS's dense and band solvers, which work on the CPU through N_VGetArrayPointer. They are
// right on the host backend and on managed memory, and draw a warning on a GPU vector with two
// arrays.
#include <kinsol/kinsol.h>
#include <sunlinsol/sunlinsol_band.h>
#include <sunlinsol/sunlinsol_dense.h>

#include "support/decay.h"
#include "support/vectors.h"

enum { N = 12 };

typedef SUNLinearSolver NewSolver(N_Vector, SUNMatrix, SUNContext);

// A deferred clone is the hardest case: these solvers keep pointers across vector operations.
static N_Vector new_clone(void) {
  N_Vector root = (on_gpu() ? N_VNewManaged_Cuda : N_VNew_Cuda)(N, sunctx);
  CHECK_OK(Gnomon_SetDeferred(root, SUNTRUE));
  N_Vector clone = N_VClone(root);
  DESTROY(root);
  return clone;
}

// The Jacobian is SUNDIALS's own difference quotient.
static void check_cvode_with(SUNMatrix matrix, NewSolver* new_solver) {
  N_Vector y = new_clone();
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
  DESTROY(y, minus_k);
}

static int twice_minus_six(N_Vector u, N_Vector f, void* data) {
  (void)data;
  N_VScale(2, u, f);
  N_VAddConst(f, -6, f);
  return 0;
}

// KINSOL cannot converge in two steps unless the Jacobian is right.
static void check_kinsol_with(SUNMatrix matrix, NewSolver* new_solver) {
  N_Vector u = fill_ramp(new_clone(), 1, 1);
  N_Vector ones = fill_ramp(N_VClone(u), 1, 0);
  SUNLinearSolver direct = new_solver(u, matrix, sunctx);
  void* kinsol = KINCreate(sunctx);
  CHECK_OK(KINInit(kinsol, twice_minus_six, u));
  CHECK_OK(KINSetLinearSolver(kinsol, direct, matrix));
  CHECK_OK(KINSetNumMaxIters(kinsol, 2));
  CHECK_OK(KINSol(kinsol, u, KIN_NONE, ones, ones));
  N_VAddConst(u, -3, u);
  CHECK_LT(N_VMaxNorm(u), 1e-5);
  KINFree(&kinsol);
  CHECK_OK(SUNLinSolFree(direct));
  SUNMatDestroy(matrix);
  DESTROY(u, ones);
}

TEST(the_dense_solver_is_right_on_host_and_managed_vectors) {
  check_cvode_with(SUNDenseMatrix(N, N, sunctx), SUNLinSol_Dense);
  check_kinsol_with(SUNDenseMatrix(N, N, sunctx), SUNLinSol_Dense);
}

TEST(the_band_solver_is_right_on_host_and_managed_vectors) {
  check_cvode_with(SUNBandMatrix(N, 1, 1, sunctx), SUNLinSol_Band);
  check_kinsol_with(SUNBandMatrix(N, 1, 1, sunctx), SUNLinSol_Band);
}

TEST(the_dense_solver_on_a_vector_with_two_arrays_draws_one_warning) {
  N_Vector b = new_ramp(N, 6, 0);
  N_Vector x = N_VClone(b);
  SUNMatrix A = SUNDenseMatrix(N, N, sunctx);
  for (sunindextype i = 0; i < N; i++) SM_ELEMENT_D(A, i, i) = 2;
  SUNLinearSolver dense = SUNLinSol_Dense(b, A, sunctx);
  CHECK_OK(SUNLinSolSetup(dense, A));
  for (int round = 0; round < 2; round++) {
    for (size_t i = 0; i < N; i++) N_VGetHostArrayPointer_Cuda(x)[i] = 0;
    CHECK_OK(SUNLinSolSolve(dense, A, x, b, 0));
    CHECK_EQ(N_VMaxNorm(x), on_gpu() ? 6 : 3);
    if (on_gpu() && round == 0) CHECK_WARNING("N_VGetArrayPointer returned the host array");
  }
  CHECK_OK(Gnomon_GetFailure(x));
  CHECK_OK(SUNLinSolFree(dense));
  SUNMatDestroy(A);
  DESTROY(b, x);
}
