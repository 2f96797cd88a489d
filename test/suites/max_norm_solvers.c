// SUNDIALS's solvers and vectors over the max norm.
#include <nvector/nvector_manyvector.h>
#include <stdlib.h>
#include <sunlinsol/sunlinsol_spgmr.h>

#include "support/decay.h"
#include "support/vectors.h"

// The first unknown decays, and the others rest. Returns its error at time 1, in relative terms.
static double error_of_active_unknown(sunindextype length, GnomonErrorNorm norm) {
  N_Vector y = new_ramp(length, 1, 0);
  N_Vector minus_k = new_ramp(length, 0, 0);
  set_element(minus_k, 0, -3);
  CHECK_OK(Gnomon_SetErrorNorm(y, norm));
  SUNLinearSolver gmres = SUNLinSol_SPGMR(y, SUN_PREC_NONE, 0, sunctx);
  void* cvode = CVodeCreate(CV_BDF, sunctx);
  CHECK_OK(CVodeInit(cvode, decay, 0, y));
  CHECK_OK(CVodeSetUserData(cvode, minus_k));
  CHECK_OK(CVodeSStolerances(cvode, SUN_RCONST(1e-4), SUN_RCONST(1e-9)));
  CHECK_OK(CVodeSetLinearSolver(cvode, gmres, NULL));
  if (norm == GNOMON_ERROR_NORM_MAX_KRYLOV) CHECK_OK(CVodeSetLSNormFactor(cvode, 1));
  Real t = 0;
  const int flag = CVode(cvode, 1, y, &t, CV_NORMAL);
  Real* values = read_values(y);
  const double error = flag == CV_SUCCESS ? fabs((double)values[0] / exp(-3) - 1) : (double)NAN;
  free(values);
  CVodeFree(&cvode);
  CHECK_OK(SUNLinSolFree(gmres));
  DESTROY(y, minus_k);
  return error;
}

TEST(idle_unknowns_do_not_change_the_error_of_an_active_one) {
  const double alone = error_of_active_unknown(1, GNOMON_ERROR_NORM_RMS);
  CHECK_LT(alone, 1e-3);
  CHECK_GT(error_of_active_unknown(500, GNOMON_ERROR_NORM_RMS), 5 * alone);
  CHECK_LT(error_of_active_unknown(500, GNOMON_ERROR_NORM_MAX_KRYLOV), 1.01 * alone);
}

TEST(gmres_without_the_norm_factor_fails_the_solve) {
  CHECK_NAN(error_of_active_unknown(5, GNOMON_ERROR_NORM_MAX));
  CHECK(take_reports());
}

// Unlike MPIPlusX, it asks its parts for their norms.
TEST(a_many_vector_of_one_part_has_that_parts_norm) {
  N_Vector x = new_ramp(4, 1, 1);
  CHECK_OK(Gnomon_SetErrorNorm(x, GNOMON_ERROR_NORM_MAX_KRYLOV));
  N_Vector many = N_VNew_ManyVector(1, &x, sunctx);
  CHECK_EQ(N_VWrmsNorm(many, many), 16);
  CHECK_EQ(Gnomon_GetErrorNorm(many), GNOMON_ERROR_NORM_RMS);
  N_VDestroy(many);
  DESTROY(x);
}
