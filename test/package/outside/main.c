#include <nvector/nvector_cuda.h>

#ifdef SUN_COMM_NULL
#define NO_COMMUNICATOR SUN_COMM_NULL
#else
#define NO_COMMUNICATOR NULL
#endif

int main(void) {
  SUNContext sunctx = NULL;
  if (SUNContext_Create(NO_COMMUNICATOR, &sunctx) != SUN_SUCCESS) return 1;
  N_Vector x = N_VNew_Cuda(100000, sunctx);
  if (!x) return 1;
  N_VConst(2, x);
  const int wrong = N_VDotProd(x, x) != 400000;
  N_VDestroy(x);
  return SUNContext_Free(&sunctx) != SUN_SUCCESS || wrong;
}
