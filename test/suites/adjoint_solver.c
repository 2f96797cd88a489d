// The Jacobian of a backward problem. It has a program of its own, which links CVODES.
#include <cvodes/cvodes.h>
#include <gnomon/block_jacobian.h>

#include "support/vectors.h"

static int forward_rates(Real t, N_Vector y, N_Vector rate, void* data) {
  (void)t, (void)data;
  N_VProd(y, y, rate);
  N_VScale(-1, rate, rate);
  return 0;
}

static int backward_rates(Real t, N_Vector forward, N_Vector y, N_Vector rate, void* factor) {
  (void)t;
  N_VProd(forward, y, rate);
  N_VScale(*(const Real*)factor, rate, rate);
  return 0;
}

// With y' = -y^2 and y(0) = 1, the derivative of y(1) by y(0) is 1/4.
TEST(the_backward_problem_gets_a_jacobian_of_its_own) {
  const Real tolerance = SUN_RCONST(1e-6);
  Real factor = 2;
  Real t = 0;
  int checkpoints = 0;
  int which = 0;
  N_Vector v[] = {new_ramp(4, 1, 0), new_ramp(4, 1, 0)};
  SUNMatrix A[2];
  SUNLinearSolver lu[2];
  for (size_t k = 0; k < 2; k++) {
    A[k] = Gnomon_NewBlockMatrix(v[k], 2, GNOMON_ORDER_BY_CELL);
    lu[k] = Gnomon_NewBlockLU(v[k], A[k]);
  }
  void* cvode = CVodeCreate(CV_BDF, sunctx);
  CHECK_OK(CVodeInit(cvode, forward_rates, 0, v[0]));
  CHECK_OK(CVodeSStolerances(cvode, tolerance, 0));
  CHECK_OK(CVodeSetLinearSolver(cvode, lu[0], A[0]));
  CHECK_OK(Gnomon_CVodeUseBlockJacobian(cvode, A[0], forward_rates, NULL));
  CHECK_OK(CVodeAdjInit(cvode, 20, CV_HERMITE));
  CHECK_OK(CVodeF(cvode, 1, v[0], &t, CV_NORMAL, &checkpoints));

  CHECK_OK(CVodeCreateB(cvode, CV_BDF, &which));
  CHECK_OK(CVodeInitB(cvode, which, backward_rates, 1, v[1]));
  CHECK_OK(CVodeSStolerancesB(cvode, which, tolerance, 0));
  CHECK_OK(CVodeSetLinearSolverB(cvode, which, lu[1], A[1]));
  CHECK_OK(Gnomon_CVodeUseBlockJacobianB(cvode, which, A[1], backward_rates, NULL));
  CHECK_OK(CVodeSetUserDataB(cvode, which, &factor));
  CHECK_GE(CVodeB(cvode, 0, CV_NORMAL), 0);
  CHECK_OK(CVodeGetB(cvode, which, &t, v[1]));
  CHECK_LT(fabs((double)N_VMin(v[1]) - 0.25), 1e-4);

  Real blocks[8];
  CHECK_OK(Gnomon_CopyBlocksFromDevice(A[1], blocks));
  CHECK_LT(blocks[0], 1);  // the reciprocal of 1 - 2 gamma y, with a negative gamma
  CVodeFree(&cvode);
  for (size_t k = 0; k < 2; k++) {
    CHECK_OK(SUNLinSolFree(lu[k]));
    SUNMatDestroy(A[k]);
    DESTROY(v[k]);
  }
}
