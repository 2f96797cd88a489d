// The content of the block solver, and what the modules under SUNDIALS's names need of it.
#pragma once

#include "sunlinsol/lu.h"
#include "sunmatrix/matrix.h"

typedef struct {
  GnBlocks shape;   // of its matrices, without values
  N_Vector buffer;  // that holds the sources of the rows, and stands for the solver in calls
  SUNLinearSolver_ID id;
  bool skips_the_test;       // for singular blocks, and so the wait
  const GnMatrix* factored;  // by the latest setup, or NULL; only ever compared
  size_t singular_column;    // of that setup
  sunindextype last_flag;

  // For the module of sparse matrices.
  SUNMatrix own_matrix;  // for the factors, or NULL
  const char* description;
} GnSolver;

// `matrix` is the buffer of a matrix of that shape. Returns NULL after reporting.
SUNLinearSolver gn_new_solver(const char* function, N_Vector y, N_Vector matrix, GnBlocks shape,
                              SUNLinearSolver_ID id) GN_INTERNAL_EXPORT(gn_new_solver);

// S's content, or NULL after reporting that S is not a block solver.
GnSolver* gn_check_solver(SUNLinearSolver S, const char* function)
    GN_INTERNAL_EXPORT(gn_check_solver);

// Before 7.8, SUNDIALS's solvers take a code that they do not list for success.
static inline int gn_listed_code(SUNErrCode code) {
  if (code == SUN_SUCCESS) return code;
#if GNOMON_SUNDIALS_HAS_HANDLERS
  return code == SUN_ERR_EXT_FAIL || code == SUN_ERR_MEM_FAIL ? code : SUN_ERR_ARG_INCOMPATIBLE;
#else
  if (code == SUN_ERR_EXT_FAIL) return SUNLS_PACKAGE_FAIL_UNREC;
  return code == SUN_ERR_MEM_FAIL ? SUNLS_MEM_FAIL : SUNLS_ILL_INPUT;
#endif
}

// ---- The op table

SUNErrCode gn_solver_initialize(SUNLinearSolver S) GN_INTERNAL_EXPORT(gn_solver_initialize);
sunindextype gn_solver_last_flag(SUNLinearSolver S) GN_INTERNAL_EXPORT(gn_solver_last_flag);
SUNErrCode gn_solver_space(SUNLinearSolver S, long* reals, long* integers)
    GN_INTERNAL_EXPORT(gn_solver_space);
SUNErrCode gn_solver_free(SUNLinearSolver S) GN_INTERNAL_EXPORT(gn_solver_free);
int gn_solver_setup(SUNLinearSolver S, SUNMatrix A) GN_INTERNAL_EXPORT(gn_solver_setup);
int gn_solver_solve(SUNLinearSolver S, SUNMatrix A, N_Vector x, N_Vector b, GnReal tolerance)
    GN_INTERNAL_EXPORT(gn_solver_solve);
