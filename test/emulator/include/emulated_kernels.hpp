// The kernel language, as ordinary C++. One thread runs at a time, so atomics and fences are plain.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <functional>
#include <tuple>

#define __global__
#define __host__
#define __device__
#define __shared__  // only dynamic shared memory is supported: see gn::shared_reals
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __forceinline__ inline
#define __launch_bounds__(...)

struct dim3 {
  constexpr dim3(unsigned in_x = 1, unsigned in_y = 1, unsigned in_z = 1) noexcept
      : x(in_x), y(in_y), z(in_z) {}
  unsigned x, y, z;
};

struct cudaLaunchConfig_t {
  dim3 gridDim, blockDim;
  size_t dynamicSmemBytes;
  cudaStream_t stream;
};

extern dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace emulator {
// While one of these lives, the thread's allocations are the emulator's own, and never made to
// fail.
class OwnAllocations {
 public:
  OwnAllocations();
  ~OwnAllocations();
  OwnAllocations(const OwnAllocations&) = delete;
  OwnAllocations& operator=(const OwnAllocations&) = delete;
};

using Work = std::function<void()>;
cudaError_t launch(const cudaLaunchConfig_t& config, intptr_t address, Work thread);
cudaError_t allow_shared_bytes(intptr_t address, int bytes);

constexpr unsigned kWarp = 32;
enum class Collective { kShuffleDown, kShuffleXor, kShuffle, kAny, kMax, kSyncWarp };
using LaneValues = std::array<uint64_t, kWarp>;

// Waits until the whole warp has come to the same kind of collective, and gives what each lane
// offered. That is valid until this thread's next collective.
const LaneValues& gather(Collective kind, unsigned mask, uint64_t offered);
unsigned largest(Collective kind, unsigned mask, unsigned offered);

template <typename T>
T shuffle(Collective kind, unsigned mask, T value, unsigned source_lane) {
  uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof value);
  bits = gather(kind, mask, bits)[source_lane];
  std::memcpy(&value, &bits, sizeof value);
  return value;
}
}  // namespace emulator

int __syncthreads_or(int predicate);
inline void __syncthreads() { __syncthreads_or(0); }
// A second passes between any two readings, so no kernel spins.
inline long long clock64() {
  static long long clocks = 0;
  return clocks += 1000000000;
}
inline void __threadfence() {}
inline void __threadfence_system() {}

inline int min(int a, int b) { return a < b ? a : b; }
inline unsigned max(unsigned a, unsigned b) { return a > b ? a : b; }

inline void __syncwarp(unsigned mask = ~0U) {
  emulator::gather(emulator::Collective::kSyncWarp, mask, 0);
}

template <typename T>
T __shfl_down_sync(unsigned mask, T value, unsigned distance) {
  const unsigned lane = threadIdx.x % emulator::kWarp;
  return emulator::shuffle(emulator::Collective::kShuffleDown, mask, value,
                           lane + distance < emulator::kWarp ? lane + distance : lane);
}

template <typename T>
T __shfl_xor_sync(unsigned mask, T value, int bits) {
  return emulator::shuffle(emulator::Collective::kShuffleXor, mask, value,
                           (threadIdx.x ^ static_cast<unsigned>(bits)) % emulator::kWarp);
}

template <typename T>
T __shfl_sync(unsigned mask, T value, int lane, int width) {
  const auto within = static_cast<unsigned>(width - 1);
  return emulator::shuffle(
      emulator::Collective::kShuffle, mask, value,
      (threadIdx.x % emulator::kWarp & ~within) | (static_cast<unsigned>(lane) & within));
}

inline int __any_sync(unsigned mask, int predicate) {
  return static_cast<int>(
      emulator::largest(emulator::Collective::kAny, mask, predicate != 0 ? 1 : 0));
}

inline unsigned __reduce_max_sync(unsigned mask, unsigned value) {
  return emulator::largest(emulator::Collective::kMax, mask, value);
}

template <typename T>
T atomicAdd(T* target, T value) {
  const T old = *target;
  *target = old + value;
  return old;
}

template <typename T>
T atomicMax(T* target, T value) {
  const T old = *target;
  *target = value > old ? value : old;
  return old;
}

template <typename T>
T atomicCAS(T* target, T expected, T value) {
  __atomic_compare_exchange_n(target, &expected, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
  return expected;
}

template <typename Kernel>
cudaError_t cudaFuncSetAttribute(Kernel* kernel, cudaFuncAttribute /*attribute*/, int value) {
  const emulator::OwnAllocations own;
  return emulator::allow_shared_bytes(reinterpret_cast<intptr_t>(kernel), value);
}

// The arguments are copied at once, as by a real launch.
template <typename... Parameters, typename... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config, void (*kernel)(Parameters...),
                               const Arguments&... arguments) {
  const emulator::OwnAllocations own;
  return emulator::launch(
      *config, reinterpret_cast<intptr_t>(kernel),
      [kernel, copies = std::tuple<Parameters...>(arguments...)] { std::apply(kernel, copies); });
}
