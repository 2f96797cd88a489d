#pragma once

#include <gnomon/blocks.h>

typedef enum {
  DIRECT,  // the block LU is CVODE's linear solver, with the Jacobian by difference quotients
  PRECONDITIONED  // it preconditions GMRES, with the mechanism's own Jacobian
} Method;

// Advances all the cells of y from time 0 to `end` as one system, with CVODE, on y's stream.
// Returns the number of steps.
long solve_box(N_Vector y, GnomonOrder order, Method method, sunrealtype end);
