/* An addition that several threads may make to one place at once, for your own kernels and loops.
 * It needs no library. nvector/nvector_cuda.h includes this file. */
#ifndef GNOMON_ATOMIC_ADD_H
#define GNOMON_ATOMIC_ADD_H

#include <cuda_runtime.h>
#include <stdbool.h>
#include <sundials/sundials_types.h>

#ifdef __CUDACC__
#define GNOMON_CPU_AND_GPU __host__ __device__
#else
#define GNOMON_CPU_AND_GPU
#endif

/* *target += value: in a kernel, among all threads of the device; on the CPU, among threads of any
 * kind. The order of the additions, and so the last bits of the sum, vary from run to run. */
/* NOLINTNEXTLINE(readability-non-const-parameter): it cannot see into the built-in */
static inline GNOMON_CPU_AND_GPU void Gnomon_AtomicAdd(sunrealtype* target, sunrealtype value) {
#if !defined(__CUDA_ARCH__)
  sunrealtype seen;
  sunrealtype sum;
  __atomic_load(target, &seen, __ATOMIC_RELAXED);
  do sum = seen + value;
  while (!__atomic_compare_exchange(target, &seen, &sum, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED));
#elif __CUDA_ARCH__ < 600 && defined(SUNDIALS_DOUBLE_PRECISION)
  /* Cards before compute capability 6.0 have no such instruction for doubles. */
  unsigned long long* const bits = (unsigned long long*)target;
  unsigned long long seen = *bits;
  unsigned long long guess;
  do {
    guess = seen;
    seen = atomicCAS(bits, guess, __double_as_longlong(__longlong_as_double(guess) + value));
  } while (seen != guess);
#else
  atomicAdd(target, value);
#endif
}

#undef GNOMON_CPU_AND_GPU

#endif
