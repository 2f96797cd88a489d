// The system that GMRES iterates on. With SPGMR's preconditioners P1 and P2 and its scalings S1 and
// S2, any of which may be absent, A x = b becomes
//
//   (S1 P1^-1 A P2^-1 S2^-1) (S2 P2 x) = S1 P1^-1 b.
//
// Each function returns 0, or SPGMR's code for a callback that failed. Each may overwrite vtemp and
// V[maxl]. Callbacks are given no other vector of the solver's, so the rest of the basis never
// becomes shared, and operations on it stay fused.
#pragma once

#include <sunlinsol/sunlinsol_spgmr.h>

#include "common/portable.h"

typedef struct {
  SUNLinearSolverContent_SPGMR spgmr;
  N_Vector x, b;
  GnReal tolerance;  // on the norm of the scaled residual; preconditioners are told it
} GnSystem;

static inline bool gn_has_preconditioner(SUNLinearSolverContent_SPGMR spgmr, int side) {
  return spgmr->pretype == side || spgmr->pretype == SUN_PREC_BOTH;
}

// V[0] = S1 P1^-1 (b - A x). *unscaled is the vector that holds the same without S1.
int gn_scaled_residual(const GnSystem* system, bool x_is_zero, N_Vector* unscaled);

// V[j + 1] = S1 P1^-1 A P2^-1 S2^-1 V[j], where V[j] has norm 1.
int gn_apply_operator(const GnSystem* system, int j);

// x += P2^-1 S2^-1 xcor
int gn_correct_solution(const GnSystem* system, bool x_is_zero);
