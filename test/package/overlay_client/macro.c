#include <sundials/sundials_config.h>

#ifndef SUNDIALS_NVECTOR_CUDA
#error "this SUNDIALS has no CUDA vector"
#endif

const char* sundials_release(void);
const char* sundials_release(void) { return SUNDIALS_VERSION; }
