// Solves 1000 copies of y' = y^2, y(0) = 1 with CVODE. The exact answer is y(0.5) = 2.
#include <cvode/cvode.h>
#include <math.h>
#include <nvector/nvector_cuda.h>
#include <stdio.h>
#include <stdlib.h>
#include <sunlinsol/sunlinsol_spgmr.h>

#ifndef SUN_COMM_NULL  // before SUNDIALS 7
#define SUN_COMM_NULL NULL
#endif

enum { LENGTH = 1000 };

static void require(int succeeded, const char* step) {
  if (!succeeded) {
    (void)fprintf(stderr, "%s failed\n", step);
    exit(EXIT_FAILURE);
  }
}

static int rhs(sunrealtype t, N_Vector y, N_Vector rate, void* user_data) {
  (void)t;
  (void)user_data;
  N_VProd(y, y, rate);
  return 0;
}

int main(void) {
  // Use the GPU if there is one, and otherwise the CPU, unless the environment has chosen.
  if (getenv("GNOMON_BACKEND") == NULL) {
    Gnomon_SetBackend(GNOMON_BACKEND_AUTO);
  }

  SUNContext sunctx = NULL;
  int flag = SUNContext_Create(SUN_COMM_NULL, &sunctx);
  require(flag == 0, "SUNContext_Create");

  N_Vector y = N_VNew_Cuda(LENGTH, sunctx);
  require(y != NULL, "N_VNew_Cuda");
  N_VConst(1, y);

  sunrealtype t = 0;
  void* cvode = CVodeCreate(CV_BDF, sunctx);
  flag = CVodeInit(cvode, rhs, t, y);
  require(flag == CV_SUCCESS, "CVodeInit");
  flag = CVodeSStolerances(cvode, SUN_RCONST(1e-7), 0);
  require(flag == CV_SUCCESS, "CVodeSStolerances");

  SUNLinearSolver gmres = SUNLinSol_SPGMR(y, SUN_PREC_NONE, 0, sunctx);
  require(gmres != NULL, "SUNLinSol_SPGMR");
  flag = CVodeSetLinearSolver(cvode, gmres, NULL);
  require(flag == CVLS_SUCCESS, "CVodeSetLinearSolver");

  flag = CVode(cvode, SUN_RCONST(0.5), y, &t, CV_NORMAL);
  require(flag == CV_SUCCESS, "CVode");
  // A kernel can fail after the solver's last look at the vector.
  require(Gnomon_GetFailure(y) == SUN_SUCCESS, "A vector operation");

  const double mean = (double)N_VL1Norm(y) / LENGTH;
  printf("y(%g) = %.4f\n", (double)t, mean);
  require(fabs(mean - 2) < 1e-4, "The comparison with the exact answer");

  CVodeFree(&cvode);
  SUNLinSolFree(gmres);
  N_VDestroy(y);
  SUNContext_Free(&sunctx);
  return EXIT_SUCCESS;
}
