// The block solver under the names of SUNDIALS's MAGMA module.
#include <sunlinsol/sunlinsol_magmadense.h>

#include "sunlinsol/solver.h"

SUNLinearSolver SUNLinSol_MagmaDense(N_Vector y, SUNMatrix A, SUNContext sunctx) {
  const GnMatrix* matrix = gn_check_sunctx(sunctx, __func__) ? gn_check_matrix(A, __func__) : NULL;
  if (!matrix) return NULL;
  SUNLinearSolver S =
      gn_new_solver(__func__, y, matrix->buffer, matrix->blocks, SUNLINEARSOLVER_MAGMADENSE);
  if (S) S->sunctx = sunctx;
  return S;
}

int SUNLinSol_MagmaDense_SetAsync(SUNLinearSolver S, sunbooleantype on) {
  GnSolver* solver = gn_check_solver(S, __func__);
  if (!solver) return SUN_ERR_ARG_WRONGTYPE;
  solver->skips_the_test = on != SUNFALSE;
  return SUN_SUCCESS;
}

// ---- The op table

SUNLinearSolver_Type SUNLinSolGetType_MagmaDense(SUNLinearSolver S) {
  (void)S;
  return SUNLINEARSOLVER_DIRECT;
}

SUNLinearSolver_ID SUNLinSolGetID_MagmaDense(SUNLinearSolver S) {
  (void)S;
  return SUNLINEARSOLVER_MAGMADENSE;
}

SUNErrCode SUNLinSolInitialize_MagmaDense(SUNLinearSolver S) { return gn_solver_initialize(S); }
int SUNLinSolSetup_MagmaDense(SUNLinearSolver S, SUNMatrix A) { return gn_solver_setup(S, A); }

int SUNLinSolSolve_MagmaDense(SUNLinearSolver S, SUNMatrix A, N_Vector x, N_Vector b,
                              sunrealtype tolerance) {
  return gn_solver_solve(S, A, x, b, tolerance);
}

sunindextype SUNLinSolLastFlag_MagmaDense(SUNLinearSolver S) { return gn_solver_last_flag(S); }

SUNErrCode SUNLinSolSpace_MagmaDense(SUNLinearSolver S, long* reals, long* integers) {
  return gn_solver_space(S, reals, integers);
}

SUNErrCode SUNLinSolFree_MagmaDense(SUNLinearSolver S) { return gn_solver_free(S); }
