// A batch of random dense systems, with its matrix, solver and vectors.
#pragma once

#include <gnomon/blocks.h>

#include "support/harness.h"

typedef struct {
  size_t count, rows;
  GnomonOrder order;
  Real* values;  // of the matrix, on the host
  Real* right;   // the right-hand sides, on the host and in the vectors' order
  N_Vector b, x;
  SUNMatrix A;
  SUNLinearSolver solver;
} Batch;

// The values are spread over several binades, so that every step needs a pivot of its own.
Batch new_batch(size_t count, size_t rows, GnomonOrder order);
// The same systems on the host backend.
Batch host_twin_of(const Batch* batch);
void free_batch(const Batch* batch);

Real* entry_of(const Batch* batch, size_t block, size_t i, size_t j);
size_t element_of(const Batch* batch, size_t block, size_t i);

// Each copies its input to the device first, and returns SUNDIALS's code.
int set_up(const Batch* batch);
int solve_batch(const Batch* batch);

// Whether `x`, in the vectors' order, solves this block within the backward error that LU with
// partial pivoting guarantees. The residual is taken in long double.
bool solves_block(const Batch* batch, const Real* x, size_t block);

// Checks that of the vector x, for every block.
void check_solved(const Batch* batch);
