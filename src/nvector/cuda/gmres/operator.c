#include "nvector/cuda/gmres/operator.h"

#include "nvector/cuda/vector.h"

// A product reads `factor` and writes `product`. A preconditioner goes the other way. V[maxl] is
// free for this, since it joins the basis only after the last product of a cycle.
static N_Vector factor_of(const GnSystem* system) { return system->spgmr->vtemp; }
static N_Vector product_of(const GnSystem* system) { return system->spgmr->V[system->spgmr->maxl]; }

static int code_of(int flag, int recoverable, int unrecoverable) {
  if (flag == 0) return 0;
  return flag > 0 ? recoverable : unrecoverable;
}

static int multiply(const GnSystem* system, N_Vector factor) {
  return code_of(system->spgmr->ATimes(system->spgmr->ATData, factor, product_of(system)),
                 SUNLS_ATIMES_FAIL_REC, SUNLS_ATIMES_FAIL_UNREC);
}

static int precondition(const GnSystem* system, int side) {
  return code_of(system->spgmr->Psolve(system->spgmr->PData, product_of(system), factor_of(system),
                                       system->tolerance, side),
                 SUNLS_PSOLVE_FAIL_REC, SUNLS_PSOLVE_FAIL_UNREC);
}

static void copy(N_Vector from, N_Vector to) {
  if (from != to) N_VScale(1, from, to);
}

// z = S1 P1^-1 *v. It leaves *v at the vector that holds P1^-1 *v.
static int apply_left_side(const GnSystem* system, N_Vector* v, N_Vector z) {
  if (gn_has_preconditioner(system->spgmr, SUN_PREC_LEFT)) {
    copy(*v, product_of(system));
    const int code = precondition(system, SUN_PREC_LEFT);
    if (code != 0) return code;
    *v = factor_of(system);
  }
  if (system->spgmr->s1)
    N_VProd(system->spgmr->s1, *v, z);
  else
    copy(*v, z);
  return 0;
}

// z = P2^-1 S2^-1 v
static int apply_right_side(const GnSystem* system, N_Vector v, N_Vector z) {
  const bool preconditioned = gn_has_preconditioner(system->spgmr, SUN_PREC_RIGHT);
  N_Vector unscaled = preconditioned ? product_of(system) : z;
  if (system->spgmr->s2)
    N_VDiv(v, system->spgmr->s2, unscaled);
  else
    copy(v, unscaled);
  if (!preconditioned) return 0;
  const int code = precondition(system, SUN_PREC_RIGHT);
  if (code == 0) copy(factor_of(system), z);
  return code;
}

// The difference quotients of CVODE and ARKODE choose their increment from the weighted RMS norm of
// the factor, with S2 as the weights. Without P2, S2 times the factor is a basis vector, so that
// norm is known and needs no reduction. Its max norm is not. Returns where it was recorded, or
// NULL.
static GnKnownNorm* record_known_norm(const GnSystem* system) {
  N_Vector factor = factor_of(system);
  N_Vector local = gn_local_or_self(factor);
  if (!system->spgmr->s2 || gn_has_preconditioner(system->spgmr, SUN_PREC_RIGHT) ||
      !gn_is_vector(local) || gn_has_max_norm(local))
    return NULL;
  GnKnownNorm* known = &gn_private(local)->known_norm;
  *known = (GnKnownNorm){system->spgmr->s2, 1 / GN_MATH(sqrt)((GnReal)N_VGetLength(factor))};
  return known;
}

static void forget_known_norm(GnKnownNorm* const* known) {
  if (*known) (*known)->weights = NULL;
}

static int multiply_basis_vector(const GnSystem* system) {
  __attribute__((unused)) GnKnownNorm* const known GN_CLEANUP(forget_known_norm) =
      record_known_norm(system);
  return multiply(system, factor_of(system));
}

int gn_scaled_residual(const GnSystem* system, bool x_is_zero, N_Vector* unscaled) {
  *unscaled = x_is_zero ? system->b : product_of(system);
  if (!x_is_zero) {
    const int code = multiply(system, system->x);
    if (code != 0) return code;
    N_VLinearSum(1, system->b, -1, *unscaled, *unscaled);
  }
  return apply_left_side(system, unscaled, system->spgmr->V[0]);
}

int gn_apply_operator(const GnSystem* system, int j) {
  N_Vector product = product_of(system);
  int code = apply_right_side(system, system->spgmr->V[j], factor_of(system));
  if (code == 0) code = multiply_basis_vector(system);
  return code == 0 ? apply_left_side(system, &product, system->spgmr->V[j + 1]) : code;
}

int gn_correct_solution(const GnSystem* system, bool x_is_zero) {
  N_Vector correction = x_is_zero ? system->x : factor_of(system);
  const int code = apply_right_side(system, system->spgmr->xcor, correction);
  if (code == 0 && !x_is_zero) N_VLinearSum(1, system->x, 1, correction, system->x);
  return code;
}
