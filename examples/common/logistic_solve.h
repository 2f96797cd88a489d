#pragma once

#include <sundials/sundials_nvector.h>

// Takes y from time 0 to LOGISTIC_END with an explicit method of ARKODE, and waits for the result.
void solve_logistic(N_Vector y, SUNContext sunctx);

// The relative error that it stays under.
#define LOGISTIC_SOLVE_ERROR 1e-4
