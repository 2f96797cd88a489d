// Stock SUNDIALS solvers on y' = -k y, whose solution is known. The right-hand side is itself made
// of vector operations, so it runs wherever the vector does.
#include <arkode/arkode_erkstep.h>
#include <cvode/cvode.h>
#include <ida/ida.h>
#include <math.h>
#include <stdlib.h>
#include <sunlinsol/sunlinsol_spgmr.h>

#include "support/vectors.h"

enum { N = 300 };
static const Real end = 1;
static const Real relative = 1e-7;
static const Real absolute = 1e-9;

static int decay(Real t, N_Vector y, N_Vector rate, void* minus_k) {
  (void)t;
  N_VProd(minus_k, y, rate);
  return 0;
}

static int residual(Real t, N_Vector y, N_Vector rate, N_Vector r, void* minus_k) {
  decay(t, y, r, minus_k);
  N_VLinearSum(1, rate, -1, r, r);
  return 0;
}

static void solve_with_cvode(N_Vector y, N_Vector minus_k, SUNLinearSolver gmres) {
  Real t = 0;
  void* solver = CVodeCreate(CV_BDF, sunctx);
  CHECK_OK(CVodeInit(solver, decay, 0, y));
  CHECK_OK(CVodeSetUserData(solver, minus_k));
  CHECK_OK(CVodeSStolerances(solver, relative, absolute));
  CHECK_OK(CVodeSetLinearSolver(solver, gmres, NULL));
  CHECK_OK(CVodeSetConstraints(solver, y));  // all ones: y >= 0
  CHECK_OK(CVode(solver, end, y, &t, CV_NORMAL));
  CVodeFree(&solver);
}

static void solve_with_arkode(N_Vector y, N_Vector minus_k, SUNLinearSolver gmres) {
  (void)gmres;
  Real t = 0;
  void* solver = ERKStepCreate(decay, 0, y, sunctx);
  CHECK_OK(ARKodeSetUserData(solver, minus_k));
  CHECK_OK(ARKodeSStolerances(solver, relative, absolute));
  CHECK_OK(ARKodeEvolve(solver, end, y, &t, ARK_NORMAL));
  ARKodeFree(&solver);
}

static void solve_with_ida(N_Vector y, N_Vector minus_k, SUNLinearSolver gmres) {
  Real t = 0;
  N_Vector rate = N_VClone(y);
  decay(0, y, rate, minus_k);
  void* solver = IDACreate(sunctx);
  CHECK_OK(SUNLinSol_SPGMRSetGSType(gmres, SUN_CLASSICAL_GS));
  CHECK_OK(IDAInit(solver, residual, 0, y, rate));
  CHECK_OK(IDASetUserData(solver, minus_k));
  CHECK_OK(IDASStolerances(solver, relative, absolute));
  CHECK_OK(IDASetLinearSolver(solver, gmres, NULL));
  CHECK_OK(IDASolve(solver, end, &t, y, rate, IDA_NORMAL));
  IDAFree(&solver);
  DESTROY(rate);
}

typedef void (*Solve)(N_Vector y, N_Vector minus_k, SUNLinearSolver gmres);

static Real* solution(Solve solve, GnomonBackend backend, sunbooleantype fused) {
  CHECK_OK(Gnomon_SetBackend(backend));
  N_Vector y = new_ramp(N, 1, 0);
  CHECK_OK(N_VEnableFusedOps_Cuda(y, fused));
  N_Vector minus_k = fill_ramp(N_VClone(y), 0, (Real)-3 / N);
  SUNLinearSolver gmres = SUNLinSol_SPGMR(y, SUN_PREC_NONE, 0, sunctx);
  solve(y, minus_k, gmres);
  CHECK_OK(Gnomon_GetFailure(y));
  Real* values = read_values(y);
  CHECK_OK(SUNLinSolFree(gmres));
  DESTROY(y, minus_k);
  return values;
}

// Right, and to the bit what the host executor gives with the toggles off.
static void check_solver(Solve solve) {
  Real* values = solution(solve, GNOMON_BACKEND_UNSET, SUNTRUE);
  Real* unfused = solution(solve, GNOMON_BACKEND_HOST, SUNFALSE);
  for (size_t i = 0; i < N; i++) {
    CHECK(fabs(values[i] - exp(-3 * end * (double)i / N)) < 100 * relative);
    CHECK(same_bits(values[i], unfused[i]));
  }
  free(values);
  free(unfused);
}

TEST(cvode_is_right) { check_solver(solve_with_cvode); }

TEST(arkode_is_right) { check_solver(solve_with_arkode); }

TEST(ida_is_right) { check_solver(solve_with_ida); }
