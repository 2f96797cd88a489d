// The solver for sparse block matrices under the names of SUNDIALS's batched QR module.
#include <string.h>
#include <sunlinsol/sunlinsol_cusolversp_batchqr.h>

#include "sunlinsol/sparse_lu/module.h"

SUNLinearSolver SUNLinSol_cuSolverSp_batchQR(N_Vector y, SUNMatrix A, cusolverSpHandle_t handle,
                                             SUNContext sunctx) {
  (void)handle;
  return gn_sparse_lu_module()->create(__func__, y, A, sunctx);
}

void SUNLinSol_cuSolverSp_batchQR_SetDescription(SUNLinearSolver S, const char* description) {
  const char** kept = gn_sparse_lu_module()->description(__func__, S);
  if (kept) *kept = description;
}

void SUNLinSol_cuSolverSp_batchQR_GetDescription(SUNLinearSolver S, char** description) {
  const char** kept = gn_sparse_lu_module()->description(__func__, S);
  // SUNDIALS's signature drops the const.
  if (kept && description) memcpy((void*)description, (const void*)kept, sizeof *description);
}

void SUNLinSol_cuSolverSp_batchQR_GetDeviceSpace(SUNLinearSolver S, size_t* factors,
                                                 size_t* workspace) {
  gn_sparse_lu_module()->get_bytes(__func__, S, factors, workspace);
}

// ---- The op table

int SUNLinSolSetup_cuSolverSp_batchQR(SUNLinearSolver S, SUNMatrix A) {
  return gn_sparse_lu_module()->ops.setup(S, A);
}

int SUNLinSolSolve_cuSolverSp_batchQR(SUNLinearSolver S, SUNMatrix A, N_Vector x, N_Vector b,
                                      sunrealtype tolerance) {
  return gn_sparse_lu_module()->ops.solve(S, A, x, b, tolerance);
}

SUNLinearSolver_Type SUNLinSolGetType_cuSolverSp_batchQR(SUNLinearSolver S) {
  (void)S;
  return SUNLINEARSOLVER_DIRECT;
}

SUNLinearSolver_ID SUNLinSolGetID_cuSolverSp_batchQR(SUNLinearSolver S) {
  (void)S;
  return SUNLINEARSOLVER_CUSOLVERSP_BATCHQR;
}

SUNErrCode SUNLinSolInitialize_cuSolverSp_batchQR(SUNLinearSolver S) {
  return gn_sparse_lu_module()->ops.initialize(S);
}
sunindextype SUNLinSolLastFlag_cuSolverSp_batchQR(SUNLinearSolver S) {
  return gn_sparse_lu_module()->ops.lastflag(S);
}
SUNErrCode SUNLinSolFree_cuSolverSp_batchQR(SUNLinearSolver S) {
  return gn_sparse_lu_module()->ops.free(S);
}
