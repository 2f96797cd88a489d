// What a user's callback does to an array that it got from a vector.
#pragma once

#include <nvector/nvector_cuda.h>

#ifdef __cplusplus
extern "C" {
#endif

// target += scale * source, in a kernel on v's stream or in a loop on the CPU. It does not wait.
// The arrays have v's length, and may be the same.
void add_in_user_code(N_Vector v, sunrealtype scale, const sunrealtype* source,
                      sunrealtype* target);

#ifdef __cplusplus
}
#endif
