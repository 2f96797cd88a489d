// SPGMR objects for tests that call the linear solver themselves, in either precision.
#pragma once

#include <sunlinsol/sunlinsol_spgmr.h>

#include "support/harness.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  int side, depth, restarts;
  void* data;  // for both callbacks
  SUNATimesFn multiply;
  SUNPSolveFn precondition;
  N_Vector s1, s2;
} GmresSettings;

typedef struct {
  int code, iterations;
  Real residual;  // as the solver reports it
} GmresOutcome;

// Initialised, and with SUNDIALS's own solve. In single precision it has none.
SUNLinearSolver new_spgmr(N_Vector y, GmresSettings settings);
SUNLinearSolver new_low_sync_gmres(N_Vector y, GmresSettings settings);

GmresOutcome solve_from_zero(SUNLinearSolver gmres, N_Vector x, N_Vector b, Real tolerance);
GmresOutcome solve_from_guess(SUNLinearSolver gmres, N_Vector x, N_Vector b, Real tolerance);

// A product function whose data is the diagonal of the matrix, as a vector.
int multiply_by_diagonal(void* diagonal, N_Vector x, N_Vector product);

#ifdef __cplusplus
}
#endif
