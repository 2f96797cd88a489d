// The block solver under the names of SUNDIALS's MAGMA module.
#include <sunlinsol/sunlinsol_magmadense.h>

#include "sunlinsol/lu/module.h"

SUNLinearSolver SUNLinSol_MagmaDense(N_Vector y, SUNMatrix A, SUNContext sunctx) {
  return gn_lu_module()->create(__func__, y, A, sunctx);
}

int SUNLinSol_MagmaDense_SetAsync(SUNLinearSolver S, sunbooleantype on) {
  return gn_lu_module()->set_async(__func__, S, on != SUNFALSE);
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

SUNErrCode SUNLinSolInitialize_MagmaDense(SUNLinearSolver S) {
  return gn_lu_module()->ops.initialize(S);
}
int SUNLinSolSetup_MagmaDense(SUNLinearSolver S, SUNMatrix A) {
  return gn_lu_module()->ops.setup(S, A);
}

int SUNLinSolSolve_MagmaDense(SUNLinearSolver S, SUNMatrix A, N_Vector x, N_Vector b,
                              sunrealtype tolerance) {
  return gn_lu_module()->ops.solve(S, A, x, b, tolerance);
}

sunindextype SUNLinSolLastFlag_MagmaDense(SUNLinearSolver S) {
  return gn_lu_module()->ops.lastflag(S);
}

SUNErrCode SUNLinSolSpace_MagmaDense(SUNLinearSolver S, long* reals, long* integers) {
  return gn_lu_module()->space(S, reals, integers);
}

SUNErrCode SUNLinSolFree_MagmaDense(SUNLinearSolver S) { return gn_lu_module()->ops.free(S); }
