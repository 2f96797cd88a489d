#include "solvers.h"

#include <arkode/arkode_erkstep.h>
#include <cvodes/cvodes.h>
#include <ida/ida.h>
#include <kinsol/kinsol.h>
#include <math.h>
#include <sunlinsol/sunlinsol_spgmr.h>

#include "kernels.h"
#include "race.h"

// ARKODE's steppers lost their own names for these in SUNDIALS 7.1.
#if GNOMON_SUNDIALS_FROM(7, 1)
#define ERK(function) ARKode##function
#else
#define ERK(function) ERKStep##function
#endif

enum { PARAMETERS = 3 };
static const Real end = SUN_RCONST(0.25);
static const Real relative = SUN_RCONST(1e-5);
static const Real absolute = SUN_RCONST(1e-7);

// ---- The callbacks. They fetch pointers and run a kernel of their own, as real ones do.

Real* (*callback_getter)(N_Vector v) = array_of;

static int evaluate(Real a, N_Vector y, Real b, N_Vector other, Real c, N_Vector out) {
  const Callback f = {(size_t)N_VGetLength(y), a, b, c, callback_getter(y), callback_getter(other),
                      callback_getter(out)};
  if (on_gpu) return launch_callback(f) == cudaSuccess ? 0 : -1;
#pragma omp parallel for simd schedule(static) if (parallel : f.length > 20000)
  for (size_t i = 0; i < f.length; i++) evaluate_at(f, i);
  return 0;
}

// y' = -p0 rate y + p1 y + p2, at p = (1, 0, 0).
static Real p[PARAMETERS] = {1, 0, 0};

static int decay(Real t, N_Vector y, N_Vector rate, void* data) {
  (void)t, (void)data;
  return evaluate(-p[0], y, p[1], y, p[2], rate);
}

static int residual(Real t, N_Vector y, N_Vector rate, N_Vector r, void* data) {
  (void)t, (void)data;
  return evaluate(1, y, 1, rate, 0, r);
}

// Its fixed point is 1 / rate.
static int relax(N_Vector y, N_Vector next, void* data) {
  const Real step = SUN_RCONST(0.1);
  (void)data;
  return evaluate(-step, y, 1, y, step, next);
}

// ---- The answers

static double decayed(double rate) { return exp(-rate * (double)end); }
static double sensitivity(double rate) { return -rate * (double)end * decayed(rate); }
static double fixed_point(double rate) { return 1 / rate; }

static bool is_right(N_Vector v, double (*answer)(double rate)) {
  const size_t length = (size_t)N_VGetLength(v);
  for (size_t probe = 0; probe < PROBES; probe++) {
    const size_t i = probe_index(probe, length);
    const double value = peek(array_of(v), i);
    if (fabs(value - answer(rate_of(i))) < 1e-3) continue;
    (void)fprintf(stderr, "a solve is wrong at element %zu: %g, not %g\n", i, value,
                  answer(rate_of(i)));
    return false;
  }
  return true;
}

// ---- The solves

// A solver's first call allocates: its Krylov basis or stages, and the workspaces of the vector's
// reductions. On a short vector that can take as long as the solve, so the time is the last run's.
enum { RUNS = 2 };

static double start_clock(void) {
  finish();
  return now();
}

// `status` is the solver's. Returns NAN unless the solve is right.
static double stop_clock(double start, int status, N_Vector y, double (*answer)(double rate)) {
  const double seconds = start_clock() - start;
  return succeeded(status, "the solver") && is_right(y, answer) ? seconds : (double)NAN;
}

bool low_sync_gmres;

static SUNLinearSolver new_gmres(N_Vector y) {
  SUNLinearSolver gmres = SUNLinSol_SPGMR(y, SUN_PREC_NONE, 0, sunctx);
  if (!gmres) die("cannot make a GMRES solver");
  if (low_sync_gmres) MUST(Gnomon_UseLowSyncGMRES(gmres));
  return gmres;
}

// `s` is NULL, or has a vector for each parameter.
static double solve_with_bdf(N_Vector y, N_Vector* s) {
  Real t = 0;
  Real scales[PARAMETERS] = {1, 1, 1};
  SUNLinearSolver gmres = new_gmres(y);
  void* solver = CVodeCreate(CV_BDF, sunctx);
  MUST(CVodeInit(solver, decay, 0, y));
  MUST(CVodeSStolerances(solver, relative, absolute));
  MUST(CVodeSetLinearSolver(solver, gmres, NULL));
  if (s) {
    MUST(CVodeSensInit(solver, PARAMETERS, CV_SIMULTANEOUS, NULL, s));
    MUST(CVodeSensEEtolerances(solver));
    MUST(CVodeSetSensErrCon(solver, SUNTRUE));
    MUST(CVodeSetSensParams(solver, p, scales, NULL));
  }
  double seconds = 0;
  for (int run = 0; run < RUNS && !isnan(seconds); run++) {
    N_VConst(1, y);
    MUST(CVodeReInit(solver, 0, y));
    if (s) MUST(CVodeSensReInit(solver, CV_SIMULTANEOUS, s));
    const double start = start_clock();
    seconds = stop_clock(start, CVode(solver, end, y, &t, CV_NORMAL), y, decayed);
  }
  if (s && !isnan(seconds)) MUST(CVodeGetSens(solver, &t, s));
  CVodeFree(&solver);
  MUST(SUNLinSolFree(gmres));
  return seconds;
}

static double solve_with_cvode(N_Vector y) { return solve_with_bdf(y, NULL); }

static double solve_with_sensitivities(N_Vector y) {
  N_Vector* s = N_VCloneVectorArray(PARAMETERS, y);
  if (!s) die("cannot clone");
  MUST(N_VConstVectorArray(PARAMETERS, 0, s));
  double seconds = solve_with_bdf(y, s);
  if (!isnan(seconds) && !is_right(s[0], sensitivity)) seconds = (double)NAN;
  N_VDestroyVectorArray(s, PARAMETERS);
  return seconds;
}

static double solve_with_arkode(N_Vector y) {
  Real t = 0;
  void* solver = ERKStepCreate(decay, 0, y, sunctx);
  MUST(ERK(SStolerances)(solver, relative, absolute));
  double seconds = 0;
  for (int run = 0; run < RUNS && !isnan(seconds); run++) {
    N_VConst(1, y);
    MUST(ERKStepReInit(solver, decay, 0, y));
    const double start = start_clock();
    seconds = stop_clock(start, ERK(Evolve)(solver, end, y, &t, ARK_NORMAL), y, decayed);
  }
  ERK(Free)(&solver);
  return seconds;
}

static double solve_with_ida(N_Vector y) {
  Real t = 0;
  N_Vector rate = N_VClone(y);
  MUST(decay(0, y, rate, NULL));
  SUNLinearSolver gmres = new_gmres(y);
  void* solver = IDACreate(sunctx);
  MUST(SUNLinSol_SPGMRSetGSType(gmres, SUN_CLASSICAL_GS));
  MUST(IDAInit(solver, residual, 0, y, rate));
  MUST(IDASStolerances(solver, relative, absolute));
  MUST(IDASetLinearSolver(solver, gmres, NULL));
  double seconds = 0;
  for (int run = 0; run < RUNS && !isnan(seconds); run++) {
    N_VConst(1, y);
    MUST(decay(0, y, rate, NULL));
    MUST(IDAReInit(solver, 0, y, rate));
    const double start = start_clock();
    seconds = stop_clock(start, IDASolve(solver, end, &t, y, rate, IDA_NORMAL), y, decayed);
  }
  IDAFree(&solver);
  MUST(SUNLinSolFree(gmres));
  N_VDestroy(rate);
  return seconds;
}

static double solve_with_kinsol(N_Vector y) {
  N_Vector ones = N_VClone(y);
  N_VConst(1, ones);
  void* solver = KINCreate(sunctx);
  MUST(KINSetMAA(solver, 5));
  MUST(KINInit(solver, relax, y));
  MUST(KINSetFuncNormTol(solver, relative));
  double seconds = 0;
  for (int run = 0; run < RUNS && !isnan(seconds); run++) {
    N_VConst(1, y);
    const double start = start_clock();
    seconds = stop_clock(start, KINSol(solver, y, KIN_FP, ones, ones), y, fixed_point);
  }
  KINFree(&solver);
  N_VDestroy(ones);
  return seconds;
}

const Solver solvers[] = {{"cvode", "CVODE: BDF with GMRES", 26, true, solve_with_cvode},
                          {"arkode", "ARKODE: explicit Runge-Kutta", 16, false, solve_with_arkode},
                          {"ida", "IDA: BDF with GMRES (SUNDIALS's with classical Gram-Schmidt)",
                           30, true, solve_with_ida},
                          {"cvodes", "CVODES: the same as CVODE, with 3 forward sensitivities", 70,
                           true, solve_with_sensitivities},
                          {"kinsol", "KINSOL: fixed point with Anderson acceleration of depth 5",
                           26, false, solve_with_kinsol}};

const size_t solver_count = COUNT_OF(solvers);
