// The solvers that are timed, each on the problem of problem.h.
#pragma once

#include "machine.h"

typedef struct {
  const char *name, *meaning;
  size_t vectors;  // about how many it holds
  bool has_gmres;
  // Solves twice from y = 1, which the caller has set, with one solver. Returns the seconds that
  // the solver's own call took the second time, or NAN if it failed or its answer is wrong.
  double (*solve)(N_Vector y);
} Solver;

// How the callbacks get at a vector's array.
extern Real* (*callback_getter)(N_Vector v);

// Whether GMRES is Gnomon's or SUNDIALS's.
extern bool low_sync_gmres;

extern const Solver solvers[];
extern const size_t solver_count;
