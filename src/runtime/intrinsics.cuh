// Everything that depends on the architecture. Scoped atomics and __grid_constant__ came with
// compute capability 7.0; older cards get full fences instead.
#pragma once

#include <cuda_pipeline_primitives.h>
#include <cuda_runtime.h>
#include <gnomon/atomic_add.h>

#include <cstdint>
#include <cstring>
#include <type_traits>

#include "common/portable.h"
#include "runtime/launch.h"

#define GN_DEVICE __device__ __forceinline__

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
#define GN_SCOPED_ATOMICS 1
// Lets a kernel index a parameter at run time without a copy in local memory.
#define GN_IN_PLACE __grid_constant__
#else
#define GN_SCOPED_ATOMICS 0
#define GN_IN_PLACE
#endif

namespace gn {

constexpr unsigned kWholeWarp = 0xffffffffU;

// The block's dynamic shared memory.
extern __shared__ __align__(16) GnReal shared_reals[];

// Adds 1 and returns the old value, with acquire and release ordering across the device.
GN_DEVICE unsigned take_ticket(unsigned* counter) {
  unsigned ticket = 0;
#if GN_SCOPED_ATOMICS
  asm volatile("atom.acq_rel.gpu.add.u32 %0, [%1], 1;" : "=r"(ticket) : "l"(counter) : "memory");
#else
  __threadfence();
  ticket = atomicAdd(counter, 1U);
  __threadfence();
#endif
  return ticket;
}

// A store with release ordering towards the host.
GN_DEVICE void release_to_host(uint64_t* flag, uint64_t value) {
#if GN_SCOPED_ATOMICS
  asm volatile("st.release.sys.u64 [%0], %1;" : : "l"(flag), "l"(value) : "memory");
#else
  __threadfence_system();
  *static_cast<volatile uint64_t*>(flag) = value;
#endif
}

// The integer type on which atomicCAS can stand in for a GnReal.
using RealBits = std::conditional_t<sizeof(GnReal) == 8, unsigned long long, unsigned>;

template <typename To, typename From>
GN_DEVICE To bit_cast(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

// A single 16-byte store to global memory. Written in C++, it would be split into scalar stores,
// because nvcc merges it with the scalar stores of the neighbouring branch.
template <typename T>
GN_DEVICE void store_16_bytes(void* target, const T& value) {
#ifdef __CUDA_ARCH__
  const auto halves = bit_cast<ulonglong2>(value);
  asm volatile("st.global.v2.b64 [%0], {%1, %2};"
               :
               : "l"(__cvta_generic_to_global(target)), "l"(halves.x), "l"(halves.y)
               : "memory");
#else
  *static_cast<T*>(target) = value;
#endif
}

// Returns the same pointer to shared memory, but hides where it came from. Otherwise the compiler
// works it out again in every iteration of a loop, which reads a slow special register on sm_90.
template <typename T>
GN_DEVICE T* computed_once(T* shared) {
#ifdef __CUDA_ARCH__
  auto address = static_cast<unsigned>(__cvta_generic_to_shared(shared));
  asm volatile("" : "+r"(address));
  return static_cast<T*>(__cvta_shared_to_generic(address));
#else
  return shared;
#endif
}

// The same for global memory. An address near the pointer then costs one instruction, where the
// compiler would otherwise add up all its 64-bit terms again.
template <typename T>
GN_DEVICE T* global_computed_once(T* global) {
#ifdef __CUDA_ARCH__
  asm volatile("" : "+l"(global));
  __builtin_assume(__isGlobal(global));
#endif
  return global;
}

// These two are one predicated instruction each. Written in C++, the arithmetic would be done in
// any case, and followed by a selection for each word of the result.
GN_DEVICE void add_product_if(bool wanted, GnReal& sum, GnReal a, GnReal b) {
  if (!wanted) return;
#if defined(__CUDA_ARCH__) && defined(SUNDIALS_DOUBLE_PRECISION)
  asm volatile("fma.rn.f64 %0, %1, %2, %0;" : "+d"(sum) : "d"(a), "d"(b));
#elif defined(__CUDA_ARCH__)
  asm volatile("fma.rn.f32 %0, %1, %2, %0;" : "+f"(sum) : "f"(a), "f"(b));
#else
  sum = GN_MATH(fma)(a, b, sum);
#endif
}

GN_DEVICE void multiply_if(bool wanted, GnReal& product, GnReal factor) {
  if (!wanted) return;
#if defined(__CUDA_ARCH__) && defined(SUNDIALS_DOUBLE_PRECISION)
  asm volatile("mul.rn.f64 %0, %0, %1;" : "+d"(product) : "d"(factor));
#elif defined(__CUDA_ARCH__)
  asm volatile("mul.rn.f32 %0, %0, %1;" : "+f"(product) : "f"(factor));
#else
  product *= factor;
#endif
}

// The whole warp calls the next three. Two of them work within each group of `Lanes` lanes, which
// is a power of two.
GN_DEVICE bool in_any_lane(bool holds) {
  return __any_sync(kWholeWarp, static_cast<int>(holds)) != 0;
}

// `lane` counts modulo `Lanes`.
template <int Lanes, typename T>
GN_DEVICE T from_lane(T value, int lane) {
  return __shfl_sync(kWholeWarp, value, lane, Lanes);
}

template <int Lanes>
GN_DEVICE unsigned max_of_lanes(unsigned value) {
  for (int distance = 1; distance < Lanes; distance *= 2)
    value = max(value, __shfl_xor_sync(kWholeWarp, value, distance));
  return value;
}

// From compute capability 8.0 on, one instruction reduces a warp.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
template <>
GN_DEVICE unsigned max_of_lanes<GN_WARP>(unsigned value) {
  return __reduce_max_sync(kWholeWarp, value);
}

// A mask for each half would make the warp diverge, so all lanes take part in both reductions.
template <>
GN_DEVICE unsigned max_of_lanes<GN_WARP / 2>(unsigned value) {
  const bool is_low = (threadIdx.x & GN_WARP / 2) == 0;
  const unsigned low = __reduce_max_sync(kWholeWarp, is_low ? value : 0);
  const unsigned high = __reduce_max_sync(kWholeWarp, is_low ? 0 : value);
  return is_low ? low : high;
}
#endif

// Starts a copy from global to shared memory. From compute capability 8.0 on, it passes through no
// register and the thread goes on at once. On older cards it is a load and a store.
template <typename T>
GN_DEVICE void start_copy_to_shared(const T* global, T* shared) {
  __pipeline_memcpy_async(shared, global, sizeof(T));
}

// Waits for all the copies that this thread has started.
GN_DEVICE void wait_for_copies() {
  __pipeline_commit();
  __pipeline_wait_prior(0);
}

// Stops ptxas from moving memory accesses across this point. Otherwise it may save registers by
// issuing some loads only after the use of earlier ones. The barrier names only the threads that
// are already converged, so none of them waits.
GN_DEVICE void scheduling_barrier() {
#ifdef __CUDA_ARCH__
  __syncwarp(__activemask());
#endif
}

// Replaces the bits of *target by update(bits), atomically. `guess` is their likeliest value.
template <typename Update>
GN_DEVICE void atomic_update(GnReal* target, RealBits guess, Update update) {
  for (;;) {
    const RealBits wanted = update(guess);
    const RealBits seen = atomicCAS(reinterpret_cast<RealBits*>(target), guess, wanted);
    if (seen == guess || update(seen) == seen) return;
    guess = seen;
  }
}

}  // namespace gn
