// Results that -ffast-math would spoil if it reached Gnomon. This file is compiled with it, so it
// compares bits.
#include <nvector/nvector_cuda.h>
#include <stdint.h>
#include <string.h>

#ifndef SUN_COMM_NULL  // before SUNDIALS 7
#define SUN_COMM_NULL NULL
#endif

enum { LENGTH = 1000 };

static uint64_t bits_of(sunrealtype value) {
  const double wide = (double)value;
  uint64_t bits = 0;
  memcpy(&bits, &wide, sizeof bits);
  return bits;
}

int main(void) {
  SUNContext sunctx = NULL;
  if (SUNContext_Create(SUN_COMM_NULL, &sunctx) != 0) return 1;
  N_Vector x = N_VNew_Cuda(LENGTH, sunctx);
  N_Vector ones = N_VNew_Cuda(LENGTH, sunctx);
  if (!x || !ones || Gnomon_SetSums(x, GNOMON_SUMS_BINNED) != SUN_SUCCESS) return 1;
  N_VConst(1, ones);

  // The two large terms cancel, and an ordinary sum loses the small ones beside them.
  sunrealtype* values = N_VGetHostArrayPointer_Cuda(x);
  for (size_t i = 0; i < LENGTH; i++) values[i] = 1;
  values[0] = SUN_RCONST(0x1p60);
  values[LENGTH - 1] = SUN_RCONST(-0x1p60);
  N_VCopyToDevice_Cuda(x);
  const int sum_is_exact = bits_of(N_VDotProd(x, ones)) == bits_of(LENGTH - 2);

  memset(&values[LENGTH / 2], 0xff, sizeof *values);  // a NaN
  N_VCopyToDevice_Cuda(x);
  const uint64_t infinity = UINT64_C(0x7ff) << 52;
  const int nan_is_kept = bits_of(N_VMaxNorm(x)) << 1 > infinity << 1;

  printf("exact sum: %d; NaN kept: %d\n", sum_is_exact, nan_is_kept);
  N_VDestroy(x);
  N_VDestroy(ones);
  SUNContext_Free(&sunctx);
  return sum_is_exact && nan_is_kept ? 0 : 1;
}
