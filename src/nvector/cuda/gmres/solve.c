// An iteration multiplies the newest basis vector, and must split the product w into its part in
// the span of the basis and a remainder. One multi-dot gives w's coefficients and w.w, and by
// Pythagoras the remainder's squared norm is w.w less the squares of the coefficients. So the
// residual is known without a second reduction, and before the remainder has been formed.
//
// That difference is only as accurate as the basis is orthogonal. Three safeguards cover this:
// - The loss of orthogonality is estimated, and w is projected again if the loss could matter.
// - Convergence is judged by the largest remainder that the loss allows.
// - The residual is never reported below the rounding error of the solution's own sum. Where
//   that error is itself in doubt, success is confirmed by one more product.
#include "nvector/cuda/gmres/solve.h"

#include "nvector/cuda/gmres/least_squares.h"

enum { MAX_PROJECTIONS = 3 };

// The loss of orthogonality is a relative error in a sum of squared coefficients. It starts at the
// least. Repeated projections keep it under the most.
static const GnReal least_loss = 16 * SUN_UNIT_ROUNDOFF;
static const GnReal most_loss = SUN_RCONST(1e-3);

// The error that rounding typically leaves in a sum, relative to the norms of its terms.
static const GnReal rounding_of_a_sum = SUN_UNIT_ROUNDOFF / 4;

typedef struct {
  const GnSystem* system;
  SUNLinearSolverContent_SPGMR spgmr;
  GnLeastSquares problem;
  GnReal loss;
} Cycle;

// The sizes of the terms y[j] A V[j] that the solution takes off the residual, over all cycles.
typedef struct {
  GnReal norms;            // their sum
  GnReal coefficients;     // the sum of |y[j]|
  GnReal largest_product;  // of the |A V[j]|, which stands for the norm of the matrix
} Terms;

static bool has_converged(const GnSystem* system) {
  return system->spgmr->resnorm <= system->tolerance;
}

// Sets resnorm to the norm of V[0]. A vector with a sticky error gives NaN.
static int measure_residual(SUNLinearSolverContent_SPGMR spgmr) {
  spgmr->resnorm = GN_MATH(sqrt)(N_VDotProd(spgmr->V[0], spgmr->V[0]));
  return isfinite(spgmr->resnorm) ? 0 : SUNLS_CONV_FAIL;
}

// z = the sum of cv[k] vectors[k]
static int combine(SUNLinearSolverContent_SPGMR spgmr, int count, N_Vector* vectors, N_Vector z) {
  return N_VLinearCombination(count, spgmr->cv, vectors, z) == 0 ? 0 : SUNLS_GS_FAIL;
}

// z = weight z + the sum of cv[k] V[k]. Vectors allow an output only as the first term.
static int add_basis_vectors(SUNLinearSolverContent_SPGMR spgmr, int count, GnReal weight,
                             N_Vector z) {
  for (int k = count; k > 0; k--) {
    spgmr->cv[k] = spgmr->cv[k - 1];
    spgmr->Xv[k] = spgmr->V[k - 1];
  }
  spgmr->cv[0] = weight;
  spgmr->Xv[0] = z;
  return combine(spgmr, count + 1, spgmr->Xv, z);
}

// ---- One iteration. The product w is V[count], and cv has its latest dot products.

// w = (w - its part in the span of the basis) / divisor
static int project(const Cycle* cycle, GnReal divisor) {
  const int count = cycle->problem.count;
  for (int k = 0; k < count; k++) cycle->spgmr->cv[k] /= -divisor;
  return add_basis_vectors(cycle->spgmr, count, 1 / divisor, cycle->spgmr->V[count]);
}

// Makes w the last column, and sets resnorm. *below is the norm of the remainder. The last
// projection is left to the caller, who may not need it.
static int orthogonalise(Cycle* cycle, GnReal* below) {
  SUNLinearSolverContent_SPGMR spgmr = cycle->spgmr;
  GnLeastSquares* problem = &cycle->problem;
  const int count = problem->count;
  const GnReal* dots = spgmr->cv;
  for (int projection = 1;; projection++) {
    if (N_VDotProdMulti(count + 1, spgmr->V[count], spgmr->V, spgmr->cv) != 0) return SUNLS_GS_FAIL;
    if (!isfinite(dots[count])) return SUNLS_CONV_FAIL;
    if (projection == 1) problem->product_norms[count - 1] = GN_MATH(sqrt)(dots[count]);
    gn_add_to_column(problem, dots);

    GnReal square_in_span = 0;
    for (int k = 0; k < count; k++) square_in_span += dots[k] * dots[k];
    const GnReal square = GN_MATH(fmax)(dots[count] - square_in_span, 0);
    const GnReal error = cycle->loss * square_in_span;
    *below = GN_MATH(sqrt)(square);

    spgmr->resnorm = gn_close_column(problem, GN_MATH(sqrt)(square + error));
    if (has_converged(cycle->system)) return 0;
    if (error <= most_loss * square || projection == MAX_PROJECTIONS) break;
    const int code = project(cycle, 1);
    if (code != 0) return code;
  }
  spgmr->resnorm = gn_close_column(problem, *below);
  return 0;
}

// Classical Gram-Schmidt loses orthogonality as the square of the cancellation.
static void estimate_loss(Cycle* cycle) {
  if (cycle->loss == most_loss) return;
  const GnReal cancellation = gn_cancellation(&cycle->problem, cycle->spgmr->cv);
  const GnReal loss = GN_MATH(fmin)(least_loss * cancellation * cancellation, most_loss);
  cycle->loss = GN_MATH(fmax)(cycle->loss, loss);
}

// ---- One cycle

// Builds a basis from the residual in V[0], until it converges or has maxl columns.
static int build_basis(Cycle* cycle, bool may_restart) {
  SUNLinearSolverContent_SPGMR spgmr = cycle->spgmr;
  GnLeastSquares* problem = &cycle->problem;
  N_VScale(1 / problem->start, spgmr->V[0], spgmr->V[0]);
  while (problem->count < spgmr->maxl) {
    spgmr->numiters++;
    int code = gn_apply_operator(cycle->system, problem->count);
    if (code != 0) return code;

    GnReal below = 0;
    gn_open_column(problem);
    code = orthogonalise(cycle, &below);
    if (code != 0) return code;
    if (gn_is_singular(problem)) return SUNLS_QRFACT_FAIL;

    // Only another iteration or a restart needs the next basis vector.
    if (has_converged(cycle->system) || (problem->count == spgmr->maxl && !may_restart)) break;
    code = project(cycle, below);
    if (code != 0) return code;
    estimate_loss(cycle);
  }
  return 0;
}

// Adds a cycle's correction to xcor, and the sizes of its terms to *terms. If another cycle is to
// follow, it leaves the residual in V[0], which it takes from the basis to save a product.
static int run_cycle(const GnSystem* system, bool is_first, bool may_restart, Terms* terms) {
  SUNLinearSolverContent_SPGMR spgmr = system->spgmr;
  Cycle cycle = {system, spgmr, gn_least_squares(spgmr, spgmr->resnorm), least_loss};
  int code = build_basis(&cycle, may_restart);
  if (code != 0) return code;

  const int count = cycle.problem.count;
  terms->norms += gn_minimise(&cycle.problem, spgmr->cv);
  for (int j = 0; j < count; j++) {
    terms->coefficients += GN_MATH(fabs)(spgmr->cv[j]);
    terms->largest_product = GN_MATH(fmax)(terms->largest_product, cycle.problem.product_norms[j]);
  }
  code = is_first ? combine(spgmr, count, spgmr->V, spgmr->xcor)
                  : add_basis_vectors(spgmr, count, 1, spgmr->xcor);
  if (code != 0 || has_converged(system) || !may_restart) return code;

  gn_residual_in_basis(&cycle.problem, spgmr->cv);
  code = combine(spgmr, count + 1, spgmr->V, spgmr->V[0]);
  return code == 0 ? measure_residual(spgmr) : code;
}

// ---- The solve

static int compute_residual(const GnSystem* system, bool x_is_zero) {
  N_Vector unscaled = NULL;
  int code = gn_scaled_residual(system, x_is_zero, &unscaled);
  if (code == 0) code = measure_residual(system->spgmr);
  // After a solve without iterations, IDA takes this vector, SUNLinSolResid, as the solution.
  if (code == 0 && has_converged(system) && unscaled != system->spgmr->vtemp)
    N_VScale(1, unscaled, system->spgmr->vtemp);
  return code;
}

// Replaces the estimate in resnorm by what it missed of the residual of x, if that is more.
static int confirm_estimate(const GnSystem* system) {
  SUNLinearSolverContent_SPGMR spgmr = system->spgmr;
  const GnReal estimate = spgmr->resnorm;
  const int code = compute_residual(system, false);
  if (code == 0) spgmr->resnorm = GN_MATH(fmax)(estimate, spgmr->resnorm - estimate);
  return code;
}

// The rounding error of a product can be in proportion to the matrix's norm, however small the
// product is. Only a residual computed from x shows whether it was. The same goes for the errors
// of an initial guess, which SUNDIALS's solvers never give.
static bool needs_confirmation(const GnSystem* system, const Terms* terms, bool x_is_zero) {
  return !x_is_zero ||
         rounding_of_a_sum * terms->coefficients * terms->largest_product > system->tolerance;
}

int gn_gmres_solve(const GnSystem* system, bool x_is_zero) {
  SUNLinearSolverContent_SPGMR spgmr = system->spgmr;
  int code = compute_residual(system, x_is_zero);
  if (code != 0 || has_converged(system)) return code;

  const GnReal first_norm = spgmr->resnorm;
  Terms terms = {0};
  bool may_restart = true;
  for (int restarts = 0; may_restart && !has_converged(system); restarts++) {
    may_restart = restarts < spgmr->max_restarts;
    code = run_cycle(system, restarts == 0, may_restart, &terms);
    if (code != 0) return code;
  }
  if (!isfinite(terms.norms)) return SUNLS_CONV_FAIL;
  spgmr->resnorm = GN_MATH(fmax)(spgmr->resnorm, rounding_of_a_sum * terms.norms);
  if (spgmr->resnorm >= first_norm) return SUNLS_CONV_FAIL;

  code = gn_correct_solution(system, x_is_zero);
  if (code == 0 && has_converged(system) && needs_confirmation(system, &terms, x_is_zero))
    code = confirm_estimate(system);
  if (code != 0 || has_converged(system)) return code;
  return spgmr->resnorm < first_norm ? SUNLS_RES_REDUCED : SUNLS_CONV_FAIL;
}
