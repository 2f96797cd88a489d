#include <nvector/nvector_cuda.h>

int main(void) {
  SUNContext sunctx = NULL;
  if (SUNContext_Create(SUN_COMM_NULL, &sunctx) != SUN_SUCCESS) return 1;
  N_Vector x = N_VNew_Cuda(100000, sunctx);
  if (!x) return 1;
  N_VConst(2, x);
  const int wrong = N_VDotProd(x, x) != 400000;
  N_VDestroy(x);
  return SUNContext_Free(&sunctx) != SUN_SUCCESS || wrong;
}
