// The library of another CUDA vector, which no solve survives.
#include <stdio.h>

void* N_VNew_Cuda(void);
void* N_VNew_Cuda(void) {
  puts("the decoy library was called");
  return NULL;
}
