// The block LU solver. Other solvers are built on it, and their content begins with a GnLu.
#pragma once

#include "sunlinsol/lu/formulas.h"
#include "sunmatrix/dense/dense.h"

typedef struct {
  GnBlocks shape;  // of its matrices
  GnBuffer pivots;
  SUNMatrix own_factors;  // NULL if a setup factors the caller's matrix in place
  N_Vector distributed;   // an empty clone, through which the ranks agree; or NULL
  SUNLinearSolver_ID id;
  bool async;  // a setup does not wait, and so reports no singular block

  // Of the latest setup.
  uint64_t version;  // the matrix's version once it held the factors, or 0
  size_t singular_column;
  sunindextype last_flag;
} GnLu;

typedef struct {
  SUNLinearSolver_ID id;
  size_t content_bytes;
  bool has_own_factors;
} GnLuVariant;

// A solver for vectors like y and matrices of the shape of `matrix`, or NULL after reporting. It is
// collective. A NULL matrix stands for a failure that the caller has reported.
SUNLinearSolver gn_new_lu(const char* function, N_Vector y, GnMatrix* matrix, GnLuVariant variant);

// S's content, or NULL after reporting that S is not a block solver.
GnLu* gn_check_lu(SUNLinearSolver S, const char* function);

// If A has been moved to another stream, this moves the solver's memory there too, since the old
// stream may be gone. A failure is reported, and sets the sticky error.
void gn_lu_follow(const char* function, GnLu* lu, SUNMatrix A);

// Maps a code to one that SUNDIALS's solvers know. Before 7.8, they treat an unknown error code as
// success.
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

SUNErrCode gn_lu_initialize(SUNLinearSolver S);
sunindextype gn_lu_last_flag(SUNLinearSolver S);
SUNErrCode gn_lu_space(SUNLinearSolver S, long* reals, long* integers);
SUNErrCode gn_lu_free(SUNLinearSolver S);
int gn_lu_setup(SUNLinearSolver S, SUNMatrix A);
int gn_lu_solve(SUNLinearSolver S, SUNMatrix A, N_Vector x, N_Vector b, GnReal tolerance);
