// Prints whose solve a new SPGMR object has. It is both C and C++.
#include <stdio.h>
#include <sunlinsol/sunlinsol_spgmr.h>

#ifdef SERIAL
#include <nvector/nvector_serial.h>
#define NEW_VECTOR N_VNew_Serial
#else
#include <nvector/nvector_cuda.h>
#define NEW_VECTOR N_VNew_Cuda
#endif

int main(void) {
  SUNContext sunctx = NULL;
#if SUNDIALS_VERSION_MAJOR >= 7
  if (SUNContext_Create(SUN_COMM_NULL, &sunctx) != 0) return 1;
#else
  if (SUNContext_Create(NULL, &sunctx) != 0) return 1;
#endif
  N_Vector y = NEW_VECTOR(10, sunctx);
  SUNLinearSolver gmres = y ? SUNLinSol_SPGMR(y, SUN_PREC_NONE, 0, sunctx) : NULL;
  if (!gmres) return 1;
  puts(gmres->ops->solve == SUNLinSolSolve_SPGMR ? "SUNDIALS's solve" : "another solve");
  SUNLinSolFree(gmres);
  N_VDestroy(y);
  return SUNContext_Free(&sunctx) != 0;
}
