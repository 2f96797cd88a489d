// The device's settings, errors and injected failures.
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "runtime.hpp"

namespace {

EmulatorState initial_state() noexcept {
  EmulatorState state = {};
  state.devices = 1;
  state.concurrent_managed_access = true;
  const char* const seed = std::getenv("GNOMON_TEST_SEED");
  state.seed = seed != nullptr ? static_cast<unsigned>(std::strtoul(seed, nullptr, 10)) : 1;
  return state;
}

EmulatorState current = initial_state();

}  // namespace

namespace emulator {

void die(const char* message) {
  (void)std::fprintf(stderr, "emulator: %s\n", message);
  std::abort();
}

bool happens_to_fail(EmulatedKind kind) { return ++current.count[kind] == current.fail_at[kind]; }

std::mutex& runtime_lock() {
  static std::mutex lock;
  return lock;
}

cudaError_t& last_error() {
  thread_local cudaError_t error = cudaSuccess;
  return error;
}

cudaError_t& device_fault() {
  static cudaError_t error = cudaSuccess;
  return error;
}

}  // namespace emulator

using emulator::api_call;

EmulatorState* emulator_state() { return &current; }

void emulator_reset() {
  emulator::finish_all();
  emulator::device_fault() = emulator::last_error() = cudaSuccess;
  const size_t live = current.live_allocations;
  current = initial_state();
  current.live_allocations = live;
}

cudaError_t cudaPeekAtLastError() { return emulator::last_error(); }

cudaError_t cudaGetLastError() { return std::exchange(emulator::last_error(), cudaSuccess); }

const char* cudaGetErrorName(cudaError_t error) {
  switch (error) {
#define NAME(name) \
  case name: return #name;
    NAME(cudaSuccess)
    NAME(cudaErrorInvalidValue)
    NAME(cudaErrorMemoryAllocation)
    NAME(cudaErrorCudartUnloading)
    NAME(cudaErrorInvalidConfiguration)
    NAME(cudaErrorNoDevice)
    NAME(cudaErrorNotReady)
    NAME(cudaErrorIllegalAddress)
    NAME(cudaErrorLaunchOutOfResources)
    NAME(cudaErrorStreamCaptureUnsupported)
#undef NAME
  }
  return "an unknown error";
}

const char* cudaGetErrorString(cudaError_t /*error*/) { return "raised by the emulator"; }

namespace {

template <typename T>
cudaError_t answer(T* place, T value) {
  return api_call([&] {
    *place = value;
    return cudaSuccess;
  });
}

}  // namespace

cudaError_t cudaGetDeviceCount(int* count) {
  *count = current.devices;
  return current.devices > 0 ? cudaSuccess : emulator::last_error() = cudaErrorNoDevice;
}

cudaError_t cudaGetDevice(int* device) { return answer(device, 0); }

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr /*attribute*/, int /*device*/) {
  return answer(value, static_cast<int>(current.concurrent_managed_access));
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) { return answer(flags, current.device_flags); }
