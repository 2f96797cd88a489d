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

// Launches a kernel that spins for some milliseconds. Without it, earlier work would end on a card
// before a test could notice a missing wait. It does nothing on the host backend.
void keep_busy(cudaStream_t stream);

// A test of ordering runs twice, because CUDA may wait for the whole device when it first loads a
// kernel.
#define ORDERING_TEST(name)                                \
  static void name##_once(void);                           \
  TEST(name) {                                             \
    for (int round = 0; round < 2; round++) name##_once(); \
  }                                                        \
  static void name##_once(void)

#ifdef __cplusplus
}
#endif
