// SUNMatClone crashes if a clone is NULL, and the integrators clone their matrix in the middle of a
// solve. So a clone that cannot be made is this one static matrix instead, on which every operation
// fails.
#pragma once

#include <sundials/sundials_matrix.h>

#define GN_FAILED_CLONE_PROBLEM "a matrix is a clone that SUNMatClone could not make"

SUNMatrix gn_failed_clone(void);
