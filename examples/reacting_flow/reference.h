#pragma once

#include <sundials/sundials_context.h>

#include "flame.h"

// Solves the whole flame on the CPU, with SUNDIALS's serial vector and none of Gnomon.
void solve_in_serial(size_t side, sunrealtype end, sunrealtype* y, SUNContext sunctx);
