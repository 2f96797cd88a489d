// The problem that the solvers are timed on. Element i decays at a random rate of its own, so the
// answer is known, and the number of steps hardly depends on the length.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <sundials/sundials_types.h>

#ifdef __CUDACC__
#define CPU_AND_GPU static inline __host__ __device__
#else
#define CPU_AND_GPU static inline
#endif

// Below 2^24, which either precision holds.
CPU_AND_GPU int32_t random_integer(uint32_t index) {
  uint32_t bits = (index + 1) * 0x9e3779b1U;
  bits = (bits ^ (bits >> 15)) * 0x85ebca6bU;
  return (int32_t)((bits ^ (bits >> 13)) >> 8);
}

// From 1 to 17.
CPU_AND_GPU sunrealtype rate_of(size_t i) {
  return 1 + (sunrealtype)random_integer((uint32_t)i) / (1 << 20);
}

// Every solver's function has this form: out = a rate y + b other + c.
typedef struct {
  size_t length;
  sunrealtype a, b, c;
  const sunrealtype *y, *other;
  sunrealtype* out;
} Callback;

CPU_AND_GPU void evaluate_at(Callback f, size_t i) {
  f.out[i] = f.a * rate_of(i) * f.y[i] + f.b * f.other[i] + f.c;
}
