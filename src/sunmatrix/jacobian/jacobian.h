// The difference-quotient Jacobian of a dense block matrix.
#pragma once

#include <gnomon/block_jacobian.h>

#include "sunmatrix/dense/dense.h"
#include "sunmatrix/jacobian/formulas.h"

// The user's function. Exactly one of the four is not NULL.
typedef struct {
  GnomonOdeFn ode;
  GnomonBackwardFn backward;
  GnomonDaeFn dae;
  GnomonSystemFn system;
  void* user_data;
} GnFunction;

// The solver that a matrix's Jacobian serves. A getter is NULL if the solver has none.
typedef struct {
  void* solver;
  GnFunction function;  // without user data
  GnomonGetUserDataFn get_user_data;
  GnomonGetWeightsFn get_weights, get_residual_weights;
  GnomonGetStepFn get_step;
  bool has_residual_weights;  // the solver has given them once
  N_Vector u_scale;           // the caller's
  N_Vector constraints;       // a copy, or NULL
  unsigned entry;             // see entry_points.c
} GnAttachment;

// The vectors that the stages write.
typedef enum {
  GN_F,
  GN_INCREMENT,
  GN_NEAR_Y,
  GN_NEAR_F,
  GN_NEAR_RATE,
  GN_WORK_VECTORS
} GnWorkVector;

// What a matrix keeps between Jacobians.
typedef struct GnJacobian {
  GnReal relative_error;
  N_Vector work[GN_WORK_VECTORS];  // clones, for those that the solver does not supply

  bool tests_interaction;
  GnFunction known_good;  // has passed the tests of a first Jacobian; or all NULL
  GnHalf next_half;

  GnAttachment attachment;  // all zero if there is none
} GnJacobian;

// The point at which a Jacobian is evaluated. A vector is NULL if the kind of problem has none.
typedef struct {
  const char* name;  // to report errors under
  GnDense* matrix;
  GnFunction function;
  GnProblemKind kind;
  GnReal t, step, rate_factor;
  N_Vector y, rate, weights, residual_weights, constraints;
  N_Vector forward;  // the solution that a backward problem depends on
  // The solver's temporary vectors. Entries that are NULL are filled from the matrix's clones. The
  // weights may be in GN_INCREMENT, and the residual weights in GN_NEAR_F.
  N_Vector work[GN_WORK_VECTORS];
} GnPoint;

// ---- fill.c

// A's content, with its `jacobian` made if it had none. Returns NULL after reporting.
GnDense* gn_with_jacobian(const char* function, SUNMatrix A);

// Returns what a solver expects of a Jacobian function. `flag` is the outcome of the caller's own
// preparations, and is included when the ranks agree on the result.
int gn_fill_jacobian(GnPoint* point, int flag);

// ---- stages.c. Each returns 0, or -1 after reporting.

// Checks the caller's vectors, so that the user's function never sees a bad one.
int gn_check_point(const GnPoint* point);
int gn_run_stage(const GnPoint* point, GnDifferences stage);
// Fails if f has changed in a cell that is not in `half`.
int gn_check_half(const GnPoint* point, GnHalf half);

// ---- attach.c and entry_points.c

enum { GN_ENTRY_POINTS = 32 };

// `point` has what the solver passed to the entry point, including its temporary vectors.
int gn_serve_solver(unsigned entry, SUNMatrix J, GnPoint point);

typedef struct {
  GnomonOdeJacobianFn ode;
  GnomonBackwardJacobianFn backward;
  GnomonDaeJacobianFn dae;
  GnomonSystemJacobianFn system;
} GnEntryPoint;

const GnEntryPoint* gn_entry_point(unsigned entry);
