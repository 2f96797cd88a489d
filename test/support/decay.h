// Stock SUNDIALS solvers on y' = -k y, whose solution is known. The right-hand side is itself made
// of vector operations, so it runs on any vector, wherever that does.
#pragma once

#include <cvode/cvode.h>

#include "support/harness.h"

// `minus_k` is the user data.
int decay(Real t, N_Vector y, N_Vector rate, void* minus_k);

// Gives y its initial value, and minus_k rates from 0 towards -3.
void start_decay(N_Vector y, N_Vector minus_k);

// For a CVODE that CVodeInit has accepted. The second also takes it to time `end`. Each returns the
// first bad flag.
int prepare_cvode(void* cvode, N_Vector minus_k, SUNLinearSolver solver, SUNMatrix matrix);
int run_cvode(void* cvode, N_Vector y, N_Vector minus_k, SUNLinearSolver solver, SUNMatrix matrix,
              Real end);

// Each advances y, which must be all ones, to time 1, and checks the solver's flags.
void solve_with_cvode(N_Vector y, N_Vector minus_k);
void solve_with_arkode(N_Vector y, N_Vector minus_k);
void solve_with_ida(N_Vector y, N_Vector minus_k);

// Whether `values` is the solution at time `end` of the problem that start_decay sets.
bool is_decayed(const Real* values, size_t length, Real end);
