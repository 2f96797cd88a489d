// Solves y' = -y with CVODE, and checks the answer.
#include <cvode/cvode.h>
#include <nvector/nvector_cuda.h>
#include <sunlinsol/sunlinsol_spgmr.h>

#ifndef GNOMON_VERSION_MAJOR
#error "this is another CUDA vector's header"
#endif

#ifdef SUN_COMM_NULL
#define NO_COMMUNICATOR SUN_COMM_NULL
#else
#define NO_COMMUNICATOR NULL
#endif

static int decay(sunrealtype t, N_Vector y, N_Vector slope, void* data) {
  (void)t;
  (void)data;
  N_VScale(-1, y, slope);
  return 0;
}

static int solve(N_Vector y, SUNContext sunctx) {
  sunrealtype t = 0;
  void* cvode = CVodeCreate(CV_BDF, sunctx);
  SUNLinearSolver gmres = SUNLinSol_SPGMR(y, SUN_PREC_NONE, 0, sunctx);
  const int failed = !cvode || !gmres || CVodeInit(cvode, decay, t, y) ||
                     CVodeSStolerances(cvode, SUN_RCONST(1e-6), SUN_RCONST(1e-9)) ||
                     CVodeSetLinearSolver(cvode, gmres, NULL) || CVode(cvode, 1, y, &t, CV_NORMAL);
  CVodeFree(&cvode);
  SUNLinSolFree(gmres);
  return failed;
}

int main(void) {
  SUNContext sunctx = NULL;
  if (SUNContext_Create(NO_COMMUNICATOR, &sunctx) != SUN_SUCCESS) return 1;
  N_Vector y = N_VNew_Cuda(1000, sunctx);
  if (!y) return 1;
  N_VConst(1, y);
  if (solve(y, sunctx) != 0 || Gnomon_GetFailure(y) != SUN_SUCCESS) return 1;

  N_VAddConst(y, SUN_RCONST(-0.36787944117144233), y);  // exp(-1)
  const double error = (double)N_VMaxNorm(y);
  printf("The error is %.1e\n", error);
  N_VDestroy(y);
  return SUNContext_Free(&sunctx) != SUN_SUCCESS || !(error < 1e-4);
}
