#include "support/decay.h"

#include <arkode/arkode_erkstep.h>
#include <ida/ida.h>
#include <math.h>
#include <sunlinsol/sunlinsol_spgmr.h>

#include "support/vectors.h"

// ARKODE's steppers lost their own names for these in SUNDIALS 7.1.
#if !GNOMON_SUNDIALS_FROM(7, 1)
#define ARKodeSetUserData ERKStepSetUserData
#define ARKodeSStolerances ERKStepSStolerances
#define ARKodeEvolve ERKStepEvolve
#define ARKodeFree ERKStepFree
#endif

static const Real relative = sizeof(Real) == sizeof(double) ? SUN_RCONST(1e-7) : SUN_RCONST(1e-4);
static const Real absolute = SUN_RCONST(1e-9);

int decay(Real t, N_Vector y, N_Vector rate, void* minus_k) {
  (void)t;
  N_VProd(minus_k, y, rate);
  return 0;
}

static int residual(Real t, N_Vector y, N_Vector rate, N_Vector r, void* minus_k) {
  decay(t, y, r, minus_k);
  N_VLinearSum(1, rate, -1, r, r);
  return 0;
}

void start_decay(N_Vector y, N_Vector minus_k) {
  const sunindextype length = N_VGetLength(y);
  for (sunindextype i = 0; i < length; i++)
    N_VGetArrayPointer(minus_k)[i] = -3 * (Real)i / (Real)length;
  N_VCopyToDevice_Cuda(minus_k);
  N_VConst(1, y);
}

bool is_decayed(const Real* values, size_t length, Real end) {
  for (size_t i = 0; i < length; i++) {
    const double exact = exp(-3 * (double)end * (double)i / (double)length);
    if (!(fabs((double)values[i] - exact) < 100 * (double)relative)) return false;
  }
  return true;
}

int prepare_cvode(void* cvode, N_Vector minus_k, SUNLinearSolver solver, SUNMatrix matrix) {
  int flag = CVodeSetUserData(cvode, minus_k);
  if (flag == 0) flag = CVodeSStolerances(cvode, relative, absolute);
  return flag == 0 ? CVodeSetLinearSolver(cvode, solver, matrix) : flag;
}

int run_cvode(void* cvode, N_Vector y, N_Vector minus_k, SUNLinearSolver solver, SUNMatrix matrix,
              Real end) {
  Real t = 0;
  const int flag = prepare_cvode(cvode, minus_k, solver, matrix);
  return flag == 0 ? CVode(cvode, end, y, &t, CV_NORMAL) : flag;
}

void solve_with_cvode(N_Vector y, N_Vector minus_k) {
  SUNLinearSolver gmres = SUNLinSol_SPGMR(y, SUN_PREC_NONE, 0, y->sunctx);
  void* solver = CVodeCreate(CV_BDF, y->sunctx);
  CHECK_OK(CVodeInit(solver, decay, 0, y));
  CHECK_OK(CVodeSetConstraints(solver, y));  // y >= 0
  CHECK_OK(run_cvode(solver, y, minus_k, gmres, NULL, 1));
  CVodeFree(&solver);
  CHECK_OK(SUNLinSolFree(gmres));
}

void solve_with_arkode(N_Vector y, N_Vector minus_k) {
  Real t = 0;
  void* solver = ERKStepCreate(decay, 0, y, y->sunctx);
  CHECK_OK(ARKodeSetUserData(solver, minus_k));
  CHECK_OK(ARKodeSStolerances(solver, relative, absolute));
  CHECK_OK(ARKodeEvolve(solver, 1, y, &t, ARK_NORMAL));
  ARKodeFree(&solver);
}

void solve_with_ida(N_Vector y, N_Vector minus_k) {
  Real t = 0;
  N_Vector rate = N_VClone(y);
  decay(0, y, rate, minus_k);
  SUNLinearSolver gmres = SUNLinSol_SPGMR(y, SUN_PREC_NONE, 0, y->sunctx);
  void* solver = IDACreate(y->sunctx);
  CHECK_OK(SUNLinSol_SPGMRSetGSType(gmres, SUN_CLASSICAL_GS));
  CHECK_OK(IDAInit(solver, residual, 0, y, rate));
  CHECK_OK(IDASetUserData(solver, minus_k));
  CHECK_OK(IDASStolerances(solver, relative, absolute));
  CHECK_OK(IDASetLinearSolver(solver, gmres, NULL));
  CHECK_OK(IDASolve(solver, 1, &t, y, rate, IDA_NORMAL));
  IDAFree(&solver);
  CHECK_OK(SUNLinSolFree(gmres));
  N_VDestroy(rate);
}
