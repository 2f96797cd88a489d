#include "support/ring.h"

#include <arkode/arkode_arkstep.h>
#include <cvode/cvode.h>
#include <ida/ida.h>
#include <kinsol/kinsol.h>
#include <string.h>
#include <sunlinsol/sunlinsol_spgmr.h>

#define ARK GNOMON_ARKODE_NAME

enum { STIFFNESS = 2000, DIFFUSION = 2, REACTIONS = 1, TRANSPORT = 2 };
static const Real end = SUN_RCONST(0.02);
static const Real tolerance = SUN_RCONST(1e-5);

// ---- The equations: u' = -u + diffusion, and v' = STIFFNESS (u^2 - v)

static Real initial(size_t i) {
  const size_t cell = i / RING_SPECIES;
  const Real u = 1 + (Real)(cell * cell % 5) / 4;
  return i % RING_SPECIES == 0 ? u : u * u;
}

static void rates_of(const Real* y, int parts, Real* rates) {
  for (size_t i = 0; i < RING_LENGTH; i += RING_SPECIES) {
    const Real neighbours =
        y[(i + RING_SPECIES) % RING_LENGTH] + y[(i + RING_LENGTH - RING_SPECIES) % RING_LENGTH];
    rates[i] = parts & TRANSPORT ? DIFFUSION * (neighbours - 2 * y[i]) : 0;
    rates[i + 1] = 0;
    if (!(parts & REACTIONS)) continue;
    rates[i] -= y[i];
    rates[i + 1] = STIFFNESS * (y[i] * y[i] - y[i + 1]);
  }
}

// A failure is left to the solver, which sees the sticky error.
static void get(const Ring* ring, N_Vector v, bool from_all_ranks, Real* values) {
  memset(values, 0, RING_LENGTH * sizeof(Real));
  (void)N_VBufPack(ring->local ? ring->local(v) : v, values + ring->first_cell * RING_SPECIES);
  if (from_all_ranks && ring->gather) ring->gather(values);
}

static void put(const Ring* ring, Real* values, N_Vector v) {
  (void)N_VBufUnpack(ring->local ? ring->local(v) : v, values + ring->first_cell * RING_SPECIES);
}

static int evaluate(const Ring* ring, int parts, N_Vector y, N_Vector rate) {
  Real values[RING_LENGTH];
  Real rates[RING_LENGTH];
  get(ring, y, (parts & TRANSPORT) != 0, values);
  rates_of(values, parts, rates);
  put(ring, rates, rate);
  return parts == REACTIONS ? ring->reaction_flag : 0;
}

int ring_reactions(Real t, N_Vector y, N_Vector rate, void* ring) {
  (void)t;
  return evaluate(ring, REACTIONS, y, rate);
}

int ring_rates(Real t, N_Vector y, N_Vector rate, void* ring) {
  (void)t;
  return evaluate(ring, REACTIONS | TRANSPORT, y, rate);
}

static int transport(Real t, N_Vector y, N_Vector rate, void* ring) {
  (void)t;
  return evaluate(ring, TRANSPORT, y, rate);
}

int ring_jacobian(Real t, N_Vector y, N_Vector rate, SUNMatrix J, void* ring, N_Vector a,
                  N_Vector b, N_Vector c) {
  (void)t, (void)rate, (void)a, (void)b, (void)c;
  Real values[RING_LENGTH];
  Real blocks[RING_CELLS][RING_SPECIES][RING_SPECIES];
  get(ring, y, false, values);
  CHECK_OK(Gnomon_CopyBlocksFromDevice(J, &blocks[0][0][0]));
  for (size_t cell = 0; cell < RING_CELLS; cell++) {
    CHECK_EQ(blocks[cell][0][0], 0);
    CHECK_EQ(blocks[cell][1][0], 0);
    blocks[cell][0][0] = -1;
    blocks[cell][0][1] = 2 * STIFFNESS * values[cell * RING_SPECIES];
    blocks[cell][1][1] = -STIFFNESS;
  }
  return Gnomon_CopyBlocksToDevice(J, &blocks[0][0][0]);
}

static int residual_of(int parts, N_Vector y, N_Vector rate, N_Vector r, const Ring* ring) {
  const int flag = evaluate(ring, parts, y, r);
  N_VLinearSum(1, rate, -1, r, r);
  return flag;
}

static int whole_residual(Real t, N_Vector y, N_Vector rate, N_Vector r, void* ring) {
  (void)t;
  return residual_of(REACTIONS | TRANSPORT, y, rate, r, ring);
}

static int local_residual(Real t, N_Vector y, N_Vector rate, N_Vector r, void* ring) {
  (void)t;
  return residual_of(REACTIONS, y, rate, r, ring);
}

static void euler_residual(const Real* y, int parts, Real* residual) {
  rates_of(y, parts, residual);
  for (size_t i = 0; i < RING_LENGTH; i++) residual[i] = y[i] - initial(i) - end * residual[i];
}

static int euler_step(const Ring* ring, int parts, N_Vector y, N_Vector r) {
  Real values[RING_LENGTH];
  Real residual[RING_LENGTH];
  get(ring, y, (parts & TRANSPORT) != 0, values);
  euler_residual(values, parts, residual);
  put(ring, residual, r);
  return parts == REACTIONS ? ring->reaction_flag : 0;
}

static int whole_system(N_Vector y, N_Vector r, void* ring) {
  return euler_step(ring, REACTIONS | TRANSPORT, y, r);
}
static int local_system(N_Vector y, N_Vector r, void* ring) {
  return euler_step(ring, REACTIONS, y, r);
}

void start_ring(const Ring* ring) {
  Real values[RING_LENGTH];
  for (size_t i = 0; i < RING_LENGTH; i++) values[i] = initial(i);
  put(ring, values, ring->y);
}

// ---- The solvers

static int with_cvode(Ring* ring, SUNLinearSolver solver, SUNMatrix A) {
  Real t = 0;
  void* cvode = CVodeCreate(CV_BDF, sunctx);
  CHECK_OK(CVodeInit(cvode, ring_rates, 0, ring->y));
  CHECK_OK(CVodeSetUserData(cvode, ring));
  CHECK_OK(CVodeSStolerances(cvode, tolerance, 0));
  CHECK_OK(CVodeSetLinearSolver(cvode, solver, A));
  CHECK_OK(ring->jacobian ? CVodeSetJacFn(cvode, ring->jacobian)
                          : Gnomon_CVodeUseBlockJacobian(cvode, A, ring_reactions, NULL));
  CHECK_OK(CVodeSetJacEvalFrequency(cvode, 2));
  const int flag = CVode(cvode, end, ring->y, &t, CV_NORMAL);
  CHECK_OK(CVodeGetNumNonlinSolvIters(cvode, &ring->newton_iterations));
  CHECK_OK(CVodeGetNumLinIters(cvode, &ring->linear_iterations));
  CVodeFree(&cvode);
  return flag;
}

static int with_ida(Ring* ring, SUNLinearSolver solver, SUNMatrix A) {
  Real t = 0;
  N_Vector rate = N_VClone(ring->y);
  CHECK_OK(ring_rates(0, ring->y, rate, ring));
  void* ida = IDACreate(sunctx);
  CHECK_OK(IDAInit(ida, whole_residual, 0, ring->y, rate));
  CHECK_OK(IDASetUserData(ida, ring));
  CHECK_OK(IDASStolerances(ida, tolerance, 0));
  CHECK_OK(IDASetLinearSolver(ida, solver, A));
  CHECK_OK(Gnomon_IDAUseBlockJacobian(ida, A, local_residual, NULL));
  const int flag = IDASolve(ida, end, &t, ring->y, rate, IDA_NORMAL);
  CHECK_OK(IDAGetNumNonlinSolvIters(ida, &ring->newton_iterations));
  CHECK_OK(IDAGetNumLinIters(ida, &ring->linear_iterations));
  IDAFree(&ida);
  N_VDestroy(rate);
  return flag;
}

static int with_arkode(Ring* ring, SUNLinearSolver solver, SUNMatrix A, bool imex) {
  Real t = 0;
  void* arkode = ARKStepCreate(imex ? transport : NULL, imex ? ring_reactions : ring_rates, 0,
                               ring->y, sunctx);
  CHECK_OK(ARK(SetUserData)(arkode, ring));
  CHECK_OK(ARK(SStolerances)(arkode, tolerance, 0));
  CHECK_OK(ARK(SetLinearSolver)(arkode, solver, A));
  CHECK_OK(Gnomon_ARKodeUseBlockJacobian(arkode, A, ring_reactions, NULL));
  CHECK_OK(ARK(SetStopTime)(arkode, end));
  const int flag = ARK(Evolve)(arkode, end, ring->y, &t, ARK_NORMAL);
  CHECK_OK(ARK(GetNumNonlinSolvIters)(arkode, &ring->newton_iterations));
  CHECK_OK(ARK(GetNumLinIters)(arkode, &ring->linear_iterations));
  ARK(Free)(&arkode);
  return flag < 0 ? flag : 0;
}

static int with_kinsol(Ring* ring, SUNLinearSolver solver, SUNMatrix A) {
  N_Vector scale = N_VClone(ring->y);
  N_VConst(1, scale);
  void* kinsol = KINCreate(sunctx);
  CHECK_OK(KINInit(kinsol, whole_system, ring->y));
  CHECK_OK(KINSetUserData(kinsol, ring));
  CHECK_OK(KINSetFuncNormTol(kinsol, tolerance));
  CHECK_OK(KINSetLinearSolver(kinsol, solver, A));
  CHECK_OK(Gnomon_KINUseBlockJacobian(kinsol, A, local_system, NULL, scale));
  const int flag = KINSol(kinsol, ring->y, KIN_NONE, scale, scale);
  CHECK_OK(KINGetNumNonlinSolvIters(kinsol, &ring->newton_iterations));
  CHECK_OK(KINGetNumLinIters(kinsol, &ring->linear_iterations));
  KINFree(&kinsol);
  N_VDestroy(scale);
  return flag;
}

static int solve_with(Ring* ring, RingMethod method, SUNLinearSolver solver, SUNMatrix A) {
  if (method == CVODE_KRYLOV) return with_cvode(ring, solver, A);
  if (method == IDA_KRYLOV) return with_ida(ring, solver, A);
  if (method == KINSOL_KRYLOV) return with_kinsol(ring, solver, A);
  return with_arkode(ring, solver, A, method == IMEX_DIRECT);
}

int solve_ring(Ring* ring, RingMethod method) {
  start_ring(ring);
  const int side = method == KINSOL_KRYLOV ? SUN_PREC_RIGHT : SUN_PREC_LEFT;
  SUNLinearSolver krylov =
      (ring->new_krylov ? ring->new_krylov : SUNLinSol_SPGMR)(ring->y, side, 0, sunctx);
  SUNMatrix A = Gnomon_NewBlockMatrix(ring->y, RING_SPECIES, GNOMON_ORDER_BY_CELL);
  SUNLinearSolver solver = method == IMEX_DIRECT
                               ? Gnomon_NewBlockLU(ring->y, A)
                               : Gnomon_NewBlockPreconditioned(krylov, ring->y, A);
  CHECK(solver);
  const int flag = solve_with(ring, method, solver, A);
  CHECK_OK(SUNLinSolFree(krylov));
  CHECK_OK(SUNLinSolFree(solver));
  SUNMatDestroy(A);
  return flag;
}

// ---- The check

// By the explicit midpoint rule, with steps that are short even for the stiff species.
static void integrate(Real* y) {
  enum { STEPS = 2000 };
  for (size_t i = 0; i < RING_LENGTH; i++) y[i] = initial(i);
  for (int step = 0; step < STEPS; step++) {
    Real rates[RING_LENGTH];
    Real middle[RING_LENGTH];
    rates_of(y, REACTIONS | TRANSPORT, rates);
    for (size_t i = 0; i < RING_LENGTH; i++) middle[i] = y[i] + end / STEPS / 2 * rates[i];
    rates_of(middle, REACTIONS | TRANSPORT, rates);
    for (size_t i = 0; i < RING_LENGTH; i++) y[i] += end / STEPS * rates[i];
  }
}

void check_ring(const Ring* ring, RingMethod method, Real* values) {
  Real errors[RING_LENGTH];
  get(ring, ring->y, true, values);
  if (method == KINSOL_KRYLOV) {
    euler_residual(values, REACTIONS | TRANSPORT, errors);
  } else {
    integrate(errors);
    for (size_t i = 0; i < RING_LENGTH; i++) errors[i] = errors[i] / values[i] - 1;
  }
  for (size_t i = 0; i < RING_LENGTH; i++) CHECK_LT(fabsl((long double)errors[i]), 10 * tolerance);
}
