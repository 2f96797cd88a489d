// The low-synchronisation GMRES inside the four solvers, and chosen by GNOMON_GMRES.
#include <arkode/arkode_arkstep.h>
#include <ida/ida.h>
#include <kinsol/kinsol.h>
#include <nvector/nvector_serial.h>
#include <stdlib.h>
#include <sunlinsol/sunlinsol_spgmr.h>

#include "support/decay.h"
#include "support/ring.h"
#include "support/vectors.h"

enum { N = 60 };
static const Real relative = SUN_RCONST(1e-7);
static const Real absolute = SUN_RCONST(1e-9);

// ---- The problem of decay.h. The preconditioners know only half of it, which leaves GMRES work.

// z = r / (a - b minus_k / 2)
static int divide(Real a, Real b, N_Vector minus_k, N_Vector r, N_Vector z) {
  N_Vector divisor = N_VClone(r);
  N_VScale(-b / 2, minus_k, divisor);
  N_VAddConst(divisor, a, divisor);
  N_VDiv(r, divisor, z);
  N_VDestroy(divisor);
  return 0;
}

static int precondition_ode(Real t, N_Vector y, N_Vector rate, N_Vector r, N_Vector z, Real gamma,
                            Real tolerance, int side, void* minus_k) {
  (void)t, (void)y, (void)rate, (void)tolerance, (void)side;
  return divide(1, gamma, minus_k, r, z);
}

static int dae(Real t, N_Vector y, N_Vector rate, N_Vector r, void* minus_k) {
  decay(t, y, r, minus_k);
  N_VLinearSum(-1, r, 1, rate, r);
  return 0;
}

static int precondition_dae(Real t, N_Vector y, N_Vector rate, N_Vector residual, N_Vector r,
                            N_Vector z, Real cj, Real tolerance, void* minus_k) {
  (void)t, (void)y, (void)rate, (void)residual, (void)tolerance;
  return divide(cj, 1, minus_k, r, z);
}

// y y + k y - 2 = 0
static int quadratic(N_Vector y, N_Vector r, void* minus_k) {
  N_VLinearSum(1, y, -1, minus_k, r);
  N_VProd(y, r, r);
  N_VAddConst(r, -2, r);
  return 0;
}

static int precondition_quadratic(N_Vector y, N_Vector y_scale, N_Vector f, N_Vector f_scale,
                                  N_Vector r, void* minus_k) {
  (void)y, (void)y_scale, (void)f, (void)f_scale;
  return divide(2, 1, minus_k, r, r);
}

static void check_decayed(N_Vector y) {
  Real* values = read_values(y);
  CHECK(is_decayed(values, N, 1));
  free(values);
}

static void* start_cvode(N_Vector y, N_Vector minus_k, SUNLinearSolver gmres) {
  void* cvode = CVodeCreate(CV_BDF, sunctx);
  CHECK_OK(CVodeInit(cvode, decay, 0, y));
  CHECK_OK(CVodeSetUserData(cvode, minus_k));
  CHECK_OK(CVodeSStolerances(cvode, relative, absolute));
  CHECK_OK(CVodeSetLinearSolver(cvode, gmres, NULL));
  return cvode;
}

// ---- Each solves, checks the answer, and returns the number of linear iterations.

typedef long (*Solve)(N_Vector y, N_Vector minus_k, SUNLinearSolver gmres, bool preconditioned);

static long with_cvode(N_Vector y, N_Vector minus_k, SUNLinearSolver gmres, bool preconditioned) {
  Real t = 0;
  long iterations = 0;
  void* cvode = start_cvode(y, minus_k, gmres);
  if (preconditioned) CHECK_OK(CVodeSetPreconditioner(cvode, NULL, precondition_ode));
  CHECK_OK(CVode(cvode, 1, y, &t, CV_NORMAL));
  CHECK_OK(CVodeGetNumLinIters(cvode, &iterations));
  CVodeFree(&cvode);
  check_decayed(y);
  return iterations;
}

static long with_arkode(N_Vector y, N_Vector minus_k, SUNLinearSolver gmres, bool preconditioned) {
  Real t = 0;
  long iterations = 0;
  void* arkode = ARKStepCreate(NULL, decay, t, y, sunctx);
  CHECK_OK(GNOMON_ARKODE_NAME(SetUserData)(arkode, minus_k));
  CHECK_OK(GNOMON_ARKODE_NAME(SStolerances)(arkode, 10 * relative, absolute));
  CHECK_OK(GNOMON_ARKODE_NAME(SetLinearSolver)(arkode, gmres, NULL));
  if (preconditioned)
    CHECK_OK(GNOMON_ARKODE_NAME(SetPreconditioner)(arkode, NULL, precondition_ode));
  CHECK_OK(GNOMON_ARKODE_NAME(Evolve)(arkode, 1, y, &t, ARK_NORMAL));
  CHECK_OK(GNOMON_ARKODE_NAME(GetNumLinIters)(arkode, &iterations));
  GNOMON_ARKODE_NAME(Free)(&arkode);
  check_decayed(y);
  return iterations;
}

static long with_ida(N_Vector y, N_Vector minus_k, SUNLinearSolver gmres, bool preconditioned) {
  Real t = 0;
  long iterations = 0;
  N_Vector rate = N_VClone(y);
  decay(t, y, rate, minus_k);
  void* ida = IDACreate(sunctx);
  CHECK_OK(IDAInit(ida, dae, t, y, rate));
  CHECK_OK(IDASetUserData(ida, minus_k));
  CHECK_OK(IDASStolerances(ida, relative, absolute));
  CHECK_OK(IDASetLinearSolver(ida, gmres, NULL));
  if (preconditioned) CHECK_OK(IDASetPreconditioner(ida, NULL, precondition_dae));
  CHECK_OK(IDASolve(ida, 1, &t, y, rate, IDA_NORMAL));
  CHECK_OK(IDAGetNumLinIters(ida, &iterations));
  IDAFree(&ida);
  DESTROY(rate);
  check_decayed(y);
  return iterations;
}

static long with_kinsol(N_Vector y, N_Vector minus_k, SUNLinearSolver gmres, bool preconditioned) {
  long iterations = 0;
  N_Vector scale = fill_ramp(N_VClone(y), 1, (Real)1 / N);
  void* kinsol = KINCreate(sunctx);
  CHECK_OK(SUNLinSol_SPGMRSetMaxRestarts(gmres, 5));
  CHECK_OK(KINInit(kinsol, quadratic, y));
  CHECK_OK(KINSetUserData(kinsol, minus_k));
  CHECK_OK(KINSetFuncNormTol(kinsol, absolute));
  CHECK_OK(KINSetLinearSolver(kinsol, gmres, NULL));
  if (preconditioned) CHECK_OK(KINSetPreconditioner(kinsol, NULL, precondition_quadratic));
  CHECK_OK(KINSol(kinsol, y, KIN_LINESEARCH, scale, scale));
  CHECK_OK(KINGetNumLinIters(kinsol, &iterations));
  KINFree(&kinsol);
  quadratic(y, scale, minus_k);
  CHECK_LT(N_VMaxNorm(scale), absolute);
  DESTROY(scale);
  return iterations;
}

typedef struct {
  long iterations;
  uint64_t waits;
} Cost;

static Cost cost_of(Solve solve, int side, bool low_sync) {
  // SUNDIALS's GMRES is only the yardstick, and both backends count alike.
  CHECK_OK(Gnomon_SetBackend(low_sync ? GNOMON_BACKEND_UNSET : GNOMON_BACKEND_HOST));
  N_Vector y = N_VNew_Cuda(N, sunctx);
  CHECK_OK(Gnomon_SetDeferred(y, SUNTRUE));
  N_Vector minus_k = N_VClone(y);
  start_decay(y, minus_k);
  SUNLinearSolver gmres = SUNLinSol_SPGMR(y, side, 0, sunctx);
  if (low_sync) CHECK_OK(Gnomon_UseLowSyncGMRES(gmres));
  const long iterations = solve(y, minus_k, gmres, side != SUN_PREC_NONE);
  const Cost cost = {iterations, counter_of(y, GNOMON_COUNTER_WAITS)};
  CHECK_OK(SUNLinSolFree(gmres));
  DESTROY(y, minus_k);
  return cost;
}

// Without a preconditioner, and with one on each side from `first` to `last`.
static void check_solver(Solve solve, int first, int last) {
  for (int side = SUN_PREC_NONE; side <= last; side = side < first ? first : side + 1) {
    describe_case("side %d", side);
    const Cost theirs = cost_of(solve, side, false);
    const Cost ours = cost_of(solve, side, true);
    CHECK_GT(ours.iterations, 0);
    CHECK_LE(ours.iterations, 1.05 * (double)theirs.iterations);
    CHECK_LT(ours.waits + (uint64_t)ours.iterations, theirs.waits);
  }
}

TEST(cvode_is_right_with_fewer_waits) { check_solver(with_cvode, SUN_PREC_LEFT, SUN_PREC_RIGHT); }
TEST(arkode_is_right_with_fewer_waits) { check_solver(with_arkode, SUN_PREC_LEFT, SUN_PREC_RIGHT); }
TEST(ida_is_right_with_fewer_waits) { check_solver(with_ida, SUN_PREC_LEFT, SUN_PREC_LEFT); }
TEST(kinsol_is_right_with_fewer_waits) {
  check_solver(with_kinsol, SUN_PREC_RIGHT, SUN_PREC_RIGHT);
}

TEST(under_the_max_norm_it_holds_one_active_unknown_to_its_tolerance) {
  N_Vector y = new_ramp(500, 1, 0);
  N_Vector minus_k = new_ramp(500, 0, 0);
  set_element(minus_k, 0, -3);
  CHECK_OK(Gnomon_SetErrorNorm(y, GNOMON_ERROR_NORM_MAX_KRYLOV));
  SUNLinearSolver gmres = SUNLinSol_SPGMR(y, SUN_PREC_NONE, 0, sunctx);
  CHECK_OK(Gnomon_UseLowSyncGMRES(gmres));
  Real t = 0;
  void* cvode = start_cvode(y, minus_k, gmres);
  CHECK_OK(CVodeSetLSNormFactor(cvode, 1));
  CHECK_OK(CVode(cvode, 1, y, &t, CV_NORMAL));
  CHECK_LT(fabs((double)N_VMin(y) / exp(-3) - 1), 30 * relative);
  CVodeFree(&cvode);
  CHECK_OK(SUNLinSolFree(gmres));
  DESTROY(y, minus_k);
}

TEST(it_works_on_another_kind_of_vector) {
  N_Vector y = N_VNew_Serial(N, sunctx);
  N_Vector minus_k = N_VClone(y);
  N_VConst(1, y);
  for (size_t i = 0; i < N; i++) N_VGetArrayPointer(minus_k)[i] = -3 * (Real)i / N;
  SUNLinearSolver gmres = SUNLinSol_SPGMR(y, SUN_PREC_NONE, 0, sunctx);
  CHECK_OK(Gnomon_UseLowSyncGMRES(gmres));
  void* cvode = CVodeCreate(CV_BDF, sunctx);
  CHECK_OK(CVodeInit(cvode, decay, 0, y));
  CHECK_OK(run_cvode(cvode, y, minus_k, gmres, NULL, 1));
  CHECK(is_decayed(N_VGetArrayPointer(y), N, 1));
  CVodeFree(&cvode);
  CHECK_OK(SUNLinSolFree(gmres));
  N_VDestroy(minus_k);
  N_VDestroy(y);
}

// ---- Behind the block preconditioner

static SUNLinearSolver new_gmres(N_Vector y, int side, int depth, SUNContext context) {
  SUNLinearSolver gmres = SUNLinSol_SPGMR(y, side, depth, context);
  CHECK_OK(Gnomon_UseLowSyncGMRES(gmres));
  return gmres;
}

TEST(the_block_preconditioner_takes_it_in_every_solver) {
  for (RingMethod method = CVODE_KRYLOV; method <= KINSOL_KRYLOV; method++) {
    describe_case("method %d", (int)method);
    Ring ring = {.y = N_VNew_Cuda(RING_LENGTH, sunctx), .new_krylov = new_gmres};
    Real values[RING_LENGTH];
    CHECK_OK(solve_ring(&ring, method));
    check_ring(&ring, method, values);
    CHECK_GT(ring.linear_iterations, 0);
    DESTROY(ring.y);
  }
}

TEST(the_block_preconditioner_is_not_taken_for_its_spgmr) {
  N_Vector y = N_VNew_Cuda(N, sunctx);
  SUNMatrix A = Gnomon_NewBlockMatrix(y, 2, GNOMON_ORDER_BY_CELL);
  SUNLinearSolver gmres = SUNLinSol_SPGMR(y, SUN_PREC_LEFT, 0, sunctx);
  SUNLinearSolver wrapper = Gnomon_NewBlockPreconditioned(gmres, y, A);
  CHECK_EQ(Gnomon_UseLowSyncGMRES(wrapper), SUN_ERR_ARG_WRONGTYPE);
  CHECK_REPORT("pass the SPGMR object itself");
  CHECK_OK(SUNLinSolFree(wrapper));
  CHECK_OK(SUNLinSolFree(gmres));
  SUNMatDestroy(A);
  DESTROY(y);
}

// ---- The variable

static bool is_chosen(N_Vector y, const char* value, SUNErrCode code) {
  SUNLinearSolver gmres = SUNLinSol_SPGMR(y, SUN_PREC_NONE, 0, sunctx);
  const struct _generic_SUNLinearSolver_Ops before = *gmres->ops;
  CHECK_OK(setenv("GNOMON_GMRES", value, 1));
  CHECK_EQ(Gnomon_ChooseGMRESFromEnvironment(gmres), code);
  CHECK_OK(unsetenv("GNOMON_GMRES"));
  const bool replaced = gmres->ops->solve != before.solve;
  CHECK_OK(SUNLinSolFree(gmres));
  return replaced;
}

TEST(the_variable_chooses_it_on_gnomon_vectors_alone) {
  N_Vector y = N_VNew_Cuda(N, sunctx);
  N_Vector serial = N_VNew_Serial(N, sunctx);
  CHECK(is_chosen(y, "low-sync", SUN_SUCCESS));
  CHECK(!is_chosen(y, "", SUN_SUCCESS));
  CHECK(!is_chosen(y, "sundials", SUN_SUCCESS));
  CHECK(!is_chosen(serial, "low-sync", SUN_SUCCESS));
  CHECK(!is_chosen(y, "lowsync", SUN_ERR_ARG_OUTOFRANGE));
  CHECK_REPORT("GNOMON_GMRES is \"lowsync\", but must be sundials or low-sync");
  N_VDestroy(serial);
  DESTROY(y);
}
