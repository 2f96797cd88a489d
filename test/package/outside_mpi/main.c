#include <gnomon/mpi_vector.h>

#ifndef SUN_COMM_NULL  // before SUNDIALS 7
#define SUN_COMM_NULL NULL
#endif

int main(void) {
  SUNContext sunctx = NULL;
  if (MPI_Init(NULL, NULL) != MPI_SUCCESS || SUNContext_Create(SUN_COMM_NULL, &sunctx)) return 1;
  N_Vector local = N_VNew_Cuda(100, sunctx);
  N_Vector y = Gnomon_NewMPIVector(MPI_COMM_WORLD, local, sunctx);
  if (!y) return 1;
  N_VConst(2, y);
  const int wrong = N_VL1Norm(y) != 2 * (sunrealtype)N_VGetLength(y);
  N_VDestroy(y);
  N_VDestroy(local);
  return SUNContext_Free(&sunctx) || MPI_Finalize() || wrong;
}
