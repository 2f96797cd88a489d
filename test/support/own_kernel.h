// An operation that the library does not have, written in CUDA on its begin/end pair: z = x + 1.
#pragma once

#include <nvector/nvector_cuda.h>

#ifdef __cplusplus
extern "C" {
#endif

SUNErrCode add_one_in_own_kernel(N_Vector x, N_Vector z);

#ifdef __cplusplus
}
#endif
