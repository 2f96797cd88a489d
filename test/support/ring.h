// Stiff reactions in a ring of cells, with diffusion between them. The callbacks compute on the
// host, so they serve every backend and partition with the same bits.
#pragma once

#include <gnomon/block_jacobian.h>

#include "support/harness.h"

enum { RING_CELLS = 8, RING_SPECIES = 2, RING_LENGTH = RING_CELLS * RING_SPECIES };

typedef enum {
  CVODE_KRYLOV,
  IDA_KRYLOV,
  ARKODE_KRYLOV,
  KINSOL_KRYLOV,
  IMEX_DIRECT,
  RING_METHODS
} RingMethod;

typedef struct Ring {
  N_Vector y;
  size_t first_cell;  // of this rank
  // NULL if y is Gnomon's CUDA vector.
  N_Vector (*local)(N_Vector v);
  // Gives every rank all the values, of which each has filled in its own. NULL on one rank.
  void (*gather)(Real* values);
  // NULL for SPGMR.
  SUNLinearSolver (*new_krylov)(N_Vector y, int side, int depth, SUNContext context);
  // NULL for Gnomon's. Only for CVODE.
  GnomonOdeJacobianFn jacobian;

  int reaction_flag;  // for the reactions alone to return
  long newton_iterations, linear_iterations;
} Ring;

// The ring is the user data.
int ring_reactions(Real t, N_Vector y, N_Vector rate, void* ring);
int ring_rates(Real t, N_Vector y, N_Vector rate, void* ring);
// It sets only the entries that are not zero.
int ring_jacobian(Real t, N_Vector y, N_Vector rate, SUNMatrix J, void* ring, N_Vector a,
                  N_Vector b, N_Vector c);

void start_ring(const Ring* ring);

// Starts the ring, solves it, and returns the solver's flag. KINSOL takes one backward Euler step.
int solve_ring(Ring* ring, RingMethod method);

// Gives all RING_LENGTH values, having checked them against a method of the tests' own.
void check_ring(const Ring* ring, RingMethod method, Real* values);
