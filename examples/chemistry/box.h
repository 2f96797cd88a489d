#pragma once

#include <nvector/nvector_cuda.h>

// Advances all the cells of y from time 0 to `end` as one system, with CVODE and GMRES, on y's
// stream. k has the rate constants.
void solve_box(N_Vector y, N_Vector k, sunrealtype end, SUNContext sunctx);
