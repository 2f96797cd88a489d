// The low-synchronisation GMRES, called directly. The matrices are diagonal, so that the callbacks
// are vector operations and run on any backend.
#include <stdlib.h>

#include "support/spgmr.h"
#include "support/vectors.h"

enum { N = 40 };
static const Real tolerance = sizeof(Real) == sizeof(double) ? SUN_RCONST(1e-8) : SUN_RCONST(1e-3);

typedef struct {
  N_Vector x, b, diagonal, left, right, s1, s2, scratch;
  int calls, failing_call, failure;  // the callback with that number, from 1, returns `failure`
  bool product_failed;
} System;

static System new_system(void) {
  N_Vector x = new_ramp(N, 0, 0);
  CHECK_OK(Gnomon_SetDeferred(x, SUNTRUE));
  const Real step = (Real)1 / N;
  return (System){.x = x,
                  .b = fill_ramp(N_VClone(x), 1, -step),
                  .diagonal = fill_ramp(N_VClone(x), 1, 8 * step),
                  .left = fill_ramp(N_VClone(x), 2, step),
                  .right = fill_ramp(N_VClone(x), 3, 2 * step),
                  .s1 = fill_ramp(N_VClone(x), 5, -2 * step),
                  .s2 = fill_ramp(N_VClone(x), 4, 3 * step),
                  .scratch = N_VClone(x)};
}

static void free_system(System* s) {
  DESTROY(s->x, s->b, s->diagonal, s->left, s->right, s->s1, s->s2, s->scratch);
}

static int end_callback(System* s, bool is_product) {
  if (++s->calls != s->failing_call) return 0;
  s->product_failed = is_product;
  return s->failure;
}

static int multiply(void* system, N_Vector x, N_Vector product) {
  System* s = system;
  CHECK_DIFFERENT(x, product);
  N_VProd(s->diagonal, x, product);
  return end_callback(s, true);
}

static int precondition(void* system, N_Vector r, N_Vector z, Real asked, int side) {
  System* s = system;
  CHECK_DIFFERENT(r, z);
  CHECK_EQ(asked, tolerance);
  N_VDiv(r, side == SUN_PREC_LEFT ? s->left : s->right, z);
  return end_callback(s, false);
}

static GmresSettings settings_for(System* s, int side, int depth, int restarts) {
  return (GmresSettings){side, depth, restarts, s, multiply, precondition, s->s1, s->s2};
}

static Real true_residual(System* s, GmresSettings settings) {
  N_VProd(s->diagonal, s->x, s->scratch);
  N_VLinearSum(1, s->b, -1, s->scratch, s->scratch);
  if (settings.side == SUN_PREC_LEFT || settings.side == SUN_PREC_BOTH)
    N_VDiv(s->scratch, s->left, s->scratch);
  if (settings.s1) N_VProd(settings.s1, s->scratch, s->scratch);
  return (Real)sqrt((double)N_VDotProd(s->scratch, s->scratch));
}

static GmresOutcome solve_once(SUNLinearSolver gmres, System* s, bool with_guess) {
  N_VConst(SUN_RCONST(0.5), s->x);
  const GmresOutcome outcome =
      (with_guess ? solve_from_guess : solve_from_zero)(gmres, s->x, s->b, tolerance);
  CHECK_OK(SUNLinSolFree(gmres));
  return outcome;
}

static GmresOutcome solve_with(System* s, GmresSettings settings, bool with_guess) {
  return solve_once(new_low_sync_gmres(s->x, settings), s, with_guess);
}

TEST(it_solves_with_every_side_scaling_and_guess_and_with_restarts) {
  System s = new_system();
  for (int side = SUN_PREC_NONE; side <= SUN_PREC_BOTH; side++) {
    for (unsigned options = 0; options < 16; options++) {
      describe_case("side %d, options %u", side, options);
      const bool with_guess = options & 1U;
      const bool restarts = options & 2U;
      GmresSettings settings = settings_for(&s, side, restarts ? 3 : N, restarts ? 30 : 0);
      if (options & 4U) settings.s1 = NULL;
      if (options & 8U) settings.s2 = NULL;
      const GmresOutcome outcome = solve_with(&s, settings, with_guess);
      CHECK_OK(outcome.code);
      CHECK_GT(outcome.iterations, 3);
      CHECK_LE(outcome.residual, tolerance);
      CHECK_LT(fabs((double)(true_residual(&s, settings) - outcome.residual)), tolerance / 10);
#ifdef SUNDIALS_DOUBLE_PRECISION
      CHECK_EQ(outcome.iterations, solve_once(new_spgmr(s.x, settings), &s, with_guess).iterations);
#endif
    }
  }
  free_system(&s);
}

TEST(its_bits_depend_on_neither_backend_nor_fusion) {
  Real* solutions[2];
  for (int plain = 0; plain < 2; plain++) {
    CHECK_OK(Gnomon_SetBackend(plain ? GNOMON_BACKEND_HOST : GNOMON_BACKEND_UNSET));
    System s = new_system();
    CHECK_OK(Gnomon_SetDeferred(s.x, !plain));
    CHECK_OK(N_VEnableFusedOps_Cuda(s.x, !plain));
    CHECK_OK(solve_with(&s, settings_for(&s, SUN_PREC_BOTH, 4, 30), false).code);
    solutions[plain] = read_values(s.x);
    free_system(&s);
  }
  for (size_t i = 0; i < N; i++) CHECK_BITS(solutions[0][i], solutions[1][i]);
  free(solutions[0]);
  free(solutions[1]);
}

TEST(too_few_iterations_give_a_reduced_residual) {
  System s = new_system();
  const GmresSettings settings = settings_for(&s, SUN_PREC_RIGHT, 1, 2);
  const GmresOutcome outcome = solve_with(&s, settings, false);
  CHECK_EQ(outcome.code, SUNLS_RES_REDUCED);
  CHECK_EQ(outcome.iterations, 3);
  CHECK_LT(fabs((double)(true_residual(&s, settings) / outcome.residual) - 1), 1e-3);
  free_system(&s);
}

TEST(a_tolerance_below_rounding_is_not_claimed_even_from_a_good_guess) {
  System s = new_system();
  const GmresSettings settings = settings_for(&s, SUN_PREC_NONE, N, 5);
  SUNLinearSolver gmres = new_low_sync_gmres(s.x, settings);
  const Real unreachable = SUN_UNIT_ROUNDOFF / 100;
  CHECK_EQ(solve_from_zero(gmres, s.x, s.b, unreachable).code, SUNLS_RES_REDUCED);
  CHECK_LT(true_residual(&s, settings), 1000 * SUN_UNIT_ROUNDOFF);
  CHECK_EQ(solve_from_guess(gmres, s.x, s.b, unreachable).code, SUNLS_RES_REDUCED);
  CHECK_GT(true_residual(&s, settings), 2 * unreachable);

  // Nor is the residual that it reports far below the true one.
  const Real reported = solve_from_zero(gmres, s.x, s.b, 0).residual;
  CHECK_GT(100 * reported, true_residual(&s, settings));
  CHECK_OK(SUNLinSolFree(gmres));
  free_system(&s);
}

// IDA takes that vector as the solution.
TEST(a_solve_without_iterations_leaves_the_preconditioned_residual) {
  System s = new_system();
  N_VScale(tolerance / 100, s.b, s.b);
  for (int side = SUN_PREC_NONE; side <= SUN_PREC_LEFT; side++) {
    SUNLinearSolver gmres = new_low_sync_gmres(s.x, settings_for(&s, side, 5, 0));
    const GmresOutcome outcome = solve_from_zero(gmres, s.x, s.b, tolerance);
    CHECK_OK(outcome.code);
    CHECK_EQ(outcome.iterations, 0);
    N_VScale(1, s.b, s.scratch);
    if (side == SUN_PREC_LEFT) N_VDiv(s.b, s.left, s.scratch);
    N_VLinearSum(1, s.scratch, -1, SUNLinSolResid(gmres), s.scratch);
    CHECK_EQ(N_VMaxNorm(s.scratch), 0);
    CHECK_OK(SUNLinSolFree(gmres));
  }
  free_system(&s);
}

TEST(a_failure_of_any_callback_ends_the_solve_with_its_code) {
  System s = new_system();
  N_VScale(100 * tolerance, s.b, s.b);
  N_VConst(0, s.x);
  SUNLinearSolver gmres = new_low_sync_gmres(s.x, settings_for(&s, SUN_PREC_BOTH, 2, 30));
  CHECK_OK(solve_from_guess(gmres, s.x, s.b, tolerance).code);
  const int calls = s.calls;
  const int codes[2][2] = {{SUNLS_PSOLVE_FAIL_UNREC, SUNLS_PSOLVE_FAIL_REC},
                           {SUNLS_ATIMES_FAIL_UNREC, SUNLS_ATIMES_FAIL_REC}};
  for (s.failing_call = 1; s.failing_call <= calls; s.failing_call++) {
    s.calls = 0;
    s.failure = s.failing_call % 2 ? 1 : -1;
    N_VConst(0, s.x);
    const int code = solve_from_guess(gmres, s.x, s.b, tolerance).code;
    CHECK_EQ(code, codes[s.product_failed][s.failure > 0]);
    CHECK_EQ(s.calls, s.failing_call);
  }
  CHECK_OK(SUNLinSolFree(gmres));
  free_system(&s);
}

TEST(a_zero_matrix_and_values_that_are_not_finite_fail_and_leave_x_alone) {
  System s = new_system();
  const GmresSettings settings = settings_for(&s, SUN_PREC_NONE, 5, 2);
  N_VConst(0, s.diagonal);
  CHECK_EQ(solve_with(&s, settings, false).code, SUNLS_QRFACT_FAIL);
  set_element(s.diagonal, 7, (Real)INFINITY);
  CHECK_EQ(solve_with(&s, settings, false).code, SUNLS_CONV_FAIL);
  CHECK_RAMP(s.x, 0, 0);
  set_element(s.b, 7, (Real)NAN);
  CHECK_EQ(solve_with(&s, settings, false).code, SUNLS_CONV_FAIL);
  CHECK_RAMP(s.x, 0, 0);
  free_system(&s);
}

// ---- What it costs

// As the difference quotients of CVODE and ARKODE do, with ordinary getters.
static int measure_and_multiply(void* system, N_Vector x, N_Vector product) {
  System* s = system;
  CHECK(N_VGetDeviceArrayPointer(x) && N_VGetDeviceArrayPointer(product));
  CHECK_GT(N_VWrmsNorm(x, s->s2), 0);
  return multiply(system, x, product);
}

static int check_norms_and_multiply(void* system, N_Vector x, N_Vector product) {
  System* s = system;
  N_VScale(1, x, s->scratch);
  CHECK_LT(fabs((double)(N_VWrmsNorm(x, s->s2) / N_VWrmsNorm(s->scratch, s->s2)) - 1), 1e-3);
  CHECK_BITS(N_VWrmsNorm(x, s->s1), N_VWrmsNorm(s->scratch, s->s1));
  return multiply(system, x, product);
}

TEST(an_iteration_waits_once_even_if_its_product_asks_for_a_norm) {
  enum { DEPTH = 4 };
  System s = new_system();
  // With eigenvalues of both signs it converges slowly, and so keeps its orthogonality even in
  // single precision.
  N_VAddConst(s.diagonal, -5, s.diagonal);
  GmresSettings settings = settings_for(&s, SUN_PREC_NONE, DEPTH, 0);
  settings.multiply = measure_and_multiply;
  const uint64_t before = counter_of(s.x, GNOMON_COUNTER_WAITS);
  CHECK_EQ(solve_with(&s, settings, false).iterations, DEPTH);
  CHECK_EQ(counter_of(s.x, GNOMON_COUNTER_WAITS) - before, 1 + DEPTH);
  free_system(&s);
}

// The manual's figure, for the cycle of gram_schmidt.c.
TEST(a_cycle_of_depth_30_needs_no_second_projection_on_an_ordinary_matrix) {
  N_Vector x = new_ramp(1000, 0, 0);
  N_Vector b = fill_ramp(N_VClone(x), 1, 0);
  N_Vector diagonal = fill_ramp(N_VClone(x), 1, 1);
  SUNLinearSolver gmres = new_low_sync_gmres(
      x, (GmresSettings){.depth = 30, .data = diagonal, .multiply = multiply_by_diagonal});
  const uint64_t before = counter_of(x, GNOMON_COUNTER_WAITS);
  CHECK_EQ(solve_from_zero(gmres, x, b, 0).iterations, 30);
  if (sizeof(Real) == sizeof(double)) CHECK_EQ(counter_of(x, GNOMON_COUNTER_WAITS) - before, 31);
  CHECK_OK(SUNLinSolFree(gmres));
  DESTROY(x, b, diagonal);
}

static void check_norms_in_products(System* s) {
  for (int side = SUN_PREC_NONE; side <= SUN_PREC_BOTH; side++) {
    GmresSettings settings = settings_for(s, side, 5, 30);
    settings.multiply = check_norms_and_multiply;
    SUNLinearSolver gmres = new_low_sync_gmres(s->x, settings);
    N_VConst(1, s->x);
    CHECK_OK(solve_from_guess(gmres, s->x, s->b, tolerance).code);
    N_VConst(0, SUNLinSolResid(gmres));
    CHECK_EQ(N_VWrmsNorm(SUNLinSolResid(gmres), s->s2), 0);
    CHECK_OK(SUNLinSolFree(gmres));
  }
}

TEST(norms_are_right_during_and_after_a_product) {
  System s = new_system();
  check_norms_in_products(&s);
  free_system(&s);
}

TEST(the_max_norm_is_not_taken_for_the_rms_norm) {
  System s = new_system();
  CHECK_OK(Gnomon_SetErrorNorm(s.scratch, GNOMON_ERROR_NORM_MAX_KRYLOV));
  CHECK_OK(Gnomon_SetErrorNorm(s.x, GNOMON_ERROR_NORM_MAX_KRYLOV));
  check_norms_in_products(&s);
  free_system(&s);
}

// ---- Mistakes

// That is when a missing SetLSNormFactor would do harm.
TEST(the_plain_max_norm_refuses_even_a_solve_that_needs_no_iteration) {
  System s = new_system();
  N_VScale(tolerance / 100, s.b, s.b);
  CHECK_OK(Gnomon_SetErrorNorm(s.x, GNOMON_ERROR_NORM_MAX));
  CHECK_EQ(solve_with(&s, settings_for(&s, SUN_PREC_NONE, 5, 0), false).code, SUNLS_CONV_FAIL);
  CHECK_REPORT("SetLSNormFactor");
  free_system(&s);
}

static SUNLinearSolver_ID get_inner_id(SUNLinearSolver wrapper) {
  return SUNLinSolGetID(wrapper->content);
}
static N_Vector get_inner_residual(SUNLinearSolver wrapper) {
  return SUNLinSolResid(wrapper->content);
}
static SUNErrCode set_inner_zero_guess(SUNLinearSolver wrapper, sunbooleantype on) {
  return SUNLinSolSetZeroGuess(wrapper->content, on);
}

TEST(anything_but_an_spgmr_object_is_refused) {
  System s = new_system();
  SUNLinearSolver inner = new_spgmr(s.x, settings_for(&s, SUN_PREC_NONE, 5, 0));
  SUNLinearSolver wrapper = SUNLinSolNewEmpty(sunctx);
  CHECK_EQ(Gnomon_UseLowSyncGMRES(NULL), SUN_ERR_ARG_CORRUPT);
  CHECK_PRINTED("the solver is NULL");
  CHECK_EQ(Gnomon_UseLowSyncGMRES(wrapper), SUN_ERR_ARG_WRONGTYPE);
  CHECK_REPORT("was not made by SUNLinSol_SPGMR");

  wrapper->content = inner;
  wrapper->ops->getid = get_inner_id;
  wrapper->ops->resid = get_inner_residual;
  wrapper->ops->setzeroguess = set_inner_zero_guess;
  CHECK_EQ(Gnomon_UseLowSyncGMRES(wrapper), SUN_ERR_ARG_WRONGTYPE);
  CHECK_REPORT("pass the SPGMR object itself");
  CHECK(!wrapper->ops->solve);

  // Telling the two apart leaves a setting as it was.
  CHECK_OK(SUNLinSolSetZeroGuess(inner, SUNTRUE));
  CHECK_OK(Gnomon_UseLowSyncGMRES(inner));
  CHECK(((SUNLinearSolverContent_SPGMR)inner->content)->zeroguess);
  SUNLinSolFreeEmpty(wrapper);
  CHECK_OK(SUNLinSolFree(inner));
  free_system(&s);
}

TEST(a_solve_that_lacks_something_says_what) {
  System s = new_system();
  SUNLinearSolver gmres = new_low_sync_gmres(s.x, settings_for(&s, SUN_PREC_LEFT, 5, 0));
  SUNLinearSolverContent_SPGMR content = gmres->content;
  CHECK_EQ(solve_from_zero(gmres, s.x, NULL, tolerance).code, SUN_ERR_ARG_CORRUPT);
  CHECK_REPORT("a vector is NULL");
  content->Psolve = NULL;
  CHECK_EQ(solve_from_zero(gmres, s.x, s.b, tolerance).code, SUNLS_PSOLVE_FAIL_UNREC);
  CHECK_REPORT("GMRES has no preconditioner");
  content->ATimes = NULL;
  CHECK_EQ(solve_from_zero(gmres, s.x, s.b, tolerance).code, SUNLS_ATIMES_FAIL_UNREC);
  CHECK_REPORT("call SUNLinSolSetATimes");
  N_Vector* basis = content->V;
  content->V = NULL;
  CHECK_EQ(solve_from_zero(gmres, s.x, s.b, tolerance).code, SUN_ERR_ARG_CORRUPT);
  CHECK_REPORT("SUNLinSolInitialize failed or was not called");
  content->V = basis;
  CHECK_OK(SUNLinSolFree(gmres));
  free_system(&s);
}

TEST(a_scaling_vector_of_the_wrong_length_fails_the_solve) {
  System s = new_system();
  GmresSettings settings = settings_for(&s, SUN_PREC_NONE, 5, 0);
  settings.s2 = new_ramp(N - 1, 1, 0);
  CHECK_EQ(solve_with(&s, settings, false).code, SUNLS_GS_FAIL);
  CHECK_REPORT("different length");
  DESTROY(settings.s2);
  free_system(&s);
}
