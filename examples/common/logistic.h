// The problem of the examples that are about something else: populations that grow and crowd,
//
//   y' = r y - c y^2,
//
// each from its own size. It is linear in 1 / y, which gives the exact answers.
#pragma once

#include <sundials/sundials_nvector.h>

enum { LOGISTIC_END = 2 };

int logistic_rhs(sunrealtype t, N_Vector y, N_Vector rate, void* user_data);

// product = (df/dy) v. The Jacobian is diagonal, and so its own transpose.
void logistic_jacobian_times(N_Vector y, N_Vector v, N_Vector product);

// Population i at time 0 and at LOGISTIC_END.
double logistic_initial(size_t i);
double logistic_final(size_t i);

// The derivatives of the final population with respect to r, c and the initial one.
double logistic_by_growth(size_t i);
double logistic_by_crowding(size_t i);
double logistic_by_initial(size_t i);
