// Solves 1000 copies of y' = y^2, y(0) = 1 with CVODE. The exact answer is y(0.5) = 2.
#include <cvode/cvode.h>
#include <cvode/cvode_diag.h>
#include <nvector/nvector_cuda.h>
#include <stdlib.h>
#ifndef SUN_COMM_NULL  // before SUNDIALS 7
#define SUN_COMM_NULL NULL
#endif

static int rhs(sunrealtype t, N_Vector y, N_Vector rate, void* user_data) {
  (void)t, (void)user_data;
  N_VProd(y, y, rate);
  return 0;
}

int main(void) {
  if (!getenv("GNOMON_BACKEND")) Gnomon_SetBackend(GNOMON_BACKEND_AUTO);  // the GPU, else the CPU
  SUNContext sunctx = NULL;
  N_Vector y = SUNContext_Create(SUN_COMM_NULL, &sunctx) ? NULL : N_VNew_Cuda(1000, sunctx);
  if (!y) return 1;
  N_VConst(1, y);
  sunrealtype t = 0;
  void* cvode = CVodeCreate(CV_ADAMS, sunctx);
  if (CVodeInit(cvode, rhs, t, y) || CVodeSStolerances(cvode, SUN_RCONST(1e-7), 0)) return 1;
  if (CVDiag(cvode) || CVode(cvode, 0.5, y, &t, CV_NORMAL) || Gnomon_GetFailure(y)) return 1;
  const double mean = (double)N_VL1Norm(y) / 1000;
  printf("y(%g) = %.4f\n", (double)t, mean);
  CVodeFree(&cvode), N_VDestroy(y), SUNContext_Free(&sunctx);
  return mean > 1.9999 && mean < 2.0001 ? 0 : 1;
}
