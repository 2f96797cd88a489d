// Spellings that let one header serve C, C++ and CUDA, in either precision.
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sundials/sundials_types.h>

#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || \
    __FINITE_MATH_ONLY__
#error "Gnomon's sources need IEEE arithmetic: -ffast-math and its parts would give wrong results"
#endif

// Forced, so that a constant opcode folds away in the caller's loop.
#ifdef __CUDACC__
#define GN_INLINE static __host__ __device__ __forceinline__
#else
#define GN_INLINE static inline __attribute__((always_inline))
#endif

// For functions that kernels also evaluate at compile time, such as the traits of an opcode.
#ifdef __cplusplus
#define GN_TRAIT GN_INLINE constexpr
#define GN_BEGIN_C extern "C" {
#define GN_END_C }
#else
#define GN_TRAIT GN_INLINE
#define GN_BEGIN_C
#define GN_END_C
#endif

// Calls function(&variable) when the variable goes out of scope. That includes an exception passing
// through, which a caller's error handler or memory helper may throw.
#define GN_CLEANUP(function) __attribute__((cleanup(function)))

typedef sunrealtype GnReal;

#if defined(SUNDIALS_DOUBLE_PRECISION)
#define GN_MATH(function) function
typedef uint64_t GnRealBits;
#elif defined(SUNDIALS_SINGLE_PRECISION)
#define GN_MATH(function) function##f
typedef uint32_t GnRealBits;
#else
#error "Gnomon needs a SUNDIALS in double or single precision: GPUs have no extended precision"
#endif

GN_TRAIT size_t gn_divide_up(size_t n, size_t divisor) { return (n + divisor - 1) / divisor; }
GN_TRAIT size_t gn_min_size(size_t a, size_t b) { return a < b ? a : b; }
GN_TRAIT size_t gn_clamp_size(size_t n, size_t low, size_t high) {
  return n < low ? low : gn_min_size(n, high);
}
