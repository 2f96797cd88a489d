#pragma once

#include <gnomon/blocks.h>
#include <stdbool.h>

typedef enum {
  DIRECT,  // the block LU is CVODE's linear solver, with the Jacobian by difference quotients
  PRECONDITIONED  // it preconditions GMRES, with the mechanism's own Jacobian
} Method;

typedef struct {
  bool solved;
  long steps;
  // If it was solved, the cell whose error limited the last step. Otherwise the first cell whose
  // Jacobian was not finite, or -1.
  sunindextype cell;
} Outcome;

// Advances all the cells of y from time 0 to `end` as one system, with CVODE, on y's stream.
Outcome solve_box(N_Vector y, GnomonOrder order, Method method, sunrealtype end);
