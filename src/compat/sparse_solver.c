// The block solver under the names of SUNDIALS's batched QR module. A setup expands the sparse
// matrix into a dense one of the solver's own, and factors that.
#include <sunlinsol/sunlinsol_cusolversp_batchqr.h>

#include "compat/sparse_content.h"
#include "sunlinsol/solver.h"

SUNLinearSolver SUNLinSol_cuSolverSp_batchQR(N_Vector y, SUNMatrix A, cusolverSpHandle_t handle,
                                             SUNContext sunctx) {
  (void)handle;
  const GnSparseContent* content =
      gn_check_sunctx(sunctx, __func__) ? gn_check_sparse(A, __func__) : NULL;
  if (!content) return NULL;
  const GnSparseBlocks* a = &content->sparse.blocks;
  const GnBlocks shape = {NULL, a->count, a->rows, a->columns, GNOMON_ORDER_BY_CELL};
  SUNLinearSolver S =
      gn_new_solver(__func__, y, content->sparse.buffer, shape, SUNLINEARSOLVER_CUSOLVERSP_BATCHQR);
  if (!S) return NULL;
  GnSolver* solver = S->content;
  solver->own_matrix = gn_new_matrix(__func__, solver->buffer, shape, SUNMATRIX_CUSTOM);
  if (!solver->own_matrix) {
    (void)gn_solver_free(S);
    return NULL;
  }
  S->sunctx = sunctx;
  S->ops->setup = SUNLinSolSetup_cuSolverSp_batchQR;
  S->ops->solve = SUNLinSolSolve_cuSolverSp_batchQR;
  return S;
}

void SUNLinSol_cuSolverSp_batchQR_SetDescription(SUNLinearSolver S, const char* description) {
  GnSolver* solver = gn_check_solver(S, __func__);
  if (solver) solver->description = description;
}

void SUNLinSol_cuSolverSp_batchQR_GetDescription(SUNLinearSolver S, char** description) {
  const GnSolver* solver = gn_check_solver(S, __func__);
  // SUNDIALS's signature drops the const.
  if (solver && description)
    memcpy((void*)description, (const void*)&solver->description, sizeof *description);
}

void SUNLinSol_cuSolverSp_batchQR_GetDeviceSpace(SUNLinearSolver S, size_t* factors,
                                                 size_t* workspace) {
  const GnSolver* solver = gn_check_solver(S, __func__);
  if (solver && factors) *factors = gn_value_count(&solver->shape) * sizeof(GnReal);
  if (solver && workspace) *workspace = solver->shape.count * solver->shape.rows * sizeof(GnRow);
}

// ---- The op table

int SUNLinSolSetup_cuSolverSp_batchQR(SUNLinearSolver S, SUNMatrix A) {
  GnSolver* solver = gn_check_solver(S, __func__);
  if (!solver) return gn_listed_code(SUN_ERR_ARG_WRONGTYPE);
  const SUNErrCode code = gn_sparse_expand("SUNLinSolSetup", gn_sparse_of(A), solver->own_matrix);
  if (code == SUN_SUCCESS) return gn_solver_setup(S, solver->own_matrix);
  solver->last_flag = gn_listed_code(code);
  return gn_listed_code(code);
}

int SUNLinSolSolve_cuSolverSp_batchQR(SUNLinearSolver S, SUNMatrix A, N_Vector x, N_Vector b,
                                      sunrealtype tolerance) {
  (void)A;
  const GnSolver* solver = gn_check_solver(S, __func__);
  return solver ? gn_solver_solve(S, solver->own_matrix, x, b, tolerance)
                : gn_listed_code(SUN_ERR_ARG_WRONGTYPE);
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
  return gn_solver_initialize(S);
}
sunindextype SUNLinSolLastFlag_cuSolverSp_batchQR(SUNLinearSolver S) {
  return gn_solver_last_flag(S);
}
SUNErrCode SUNLinSolFree_cuSolverSp_batchQR(SUNLinearSolver S) { return gn_solver_free(S); }
