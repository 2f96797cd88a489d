// The device's settings, errors and injected failures.
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <utility>

#include "runtime.hpp"

extern "C" {
__attribute__((weak)) void AnnotateIgnoreWritesBegin(const char* file, int line);
__attribute__((weak)) void AnnotateIgnoreWritesEnd(const char* file, int line);
}

namespace {

std::atomic_flag locked = ATOMIC_FLAG_INIT;

EmulatorState initial_state() noexcept {
  EmulatorState state = {};
  state.devices = 1;
  state.shared_bytes_limit = EMULATED_SHARED_BYTES;
  state.concurrent_managed_access = state.reaches_registered_memory = true;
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

bool happens_to_fail(EmulatedKind kind) {
  return __atomic_add_fetch(&current.count[kind], 1, __ATOMIC_RELAXED) == current.fail_at[kind];
}

// ThreadSanitizer is told to ignore what happens inside, and cannot see this lock. A mutex would
// order the callers' threads at every CUDA call, and so hide their races.
RuntimeLock::RuntimeLock() {
  while (locked.test_and_set(std::memory_order_acquire)) std::this_thread::yield();
  if (AnnotateIgnoreWritesBegin != nullptr) AnnotateIgnoreWritesBegin(__FILE__, __LINE__);
}

RuntimeLock::~RuntimeLock() {
  if (AnnotateIgnoreWritesEnd != nullptr) AnnotateIgnoreWritesEnd(__FILE__, __LINE__);
  locked.clear(std::memory_order_release);
}

int& current_device() {
  thread_local int device = 0;
  return device;
}

bool& has_context() {
  thread_local bool bound = false;
  return bound;
}

cudaError_t bind_context(int device) {
  if ((current.unavailable_devices >> device & 1U) != 0) return cudaErrorDevicesUnavailable;
  current.devices_with_context |= 1U << device;
  current_device() = device;
  has_context() = true;
  return cudaSuccess;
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
  const emulator::RuntimeLock lock;
  emulator::finish_all();
  emulator::current_device() = 0;
  emulator::has_context() = false;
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
    NAME(cudaErrorDevicesUnavailable)
    NAME(cudaErrorNoDevice)
    NAME(cudaErrorInvalidDevice)
    NAME(cudaErrorNotReady)
    NAME(cudaErrorIllegalAddress)
    NAME(cudaErrorLaunchOutOfResources)
    NAME(cudaErrorHostMemoryAlreadyRegistered)
    NAME(cudaErrorHostMemoryNotRegistered)
    NAME(cudaErrorStreamCaptureUnsupported)
    NAME(cudaErrorStreamCaptureInvalidated)
    NAME(cudaErrorStreamCaptureImplicit)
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

// These two work after a fault, as in CUDA.
cudaError_t cudaGetDevice(int* device) {
  *device = emulator::current_device();
  return current.devices > 0 ? cudaSuccess : emulator::last_error() = cudaErrorNoDevice;
}

cudaError_t cudaSetDevice(int device) {
  if (device < 0 || device >= current.devices)
    return emulator::last_error() = cudaErrorInvalidDevice;
  const emulator::RuntimeLock lock;
  const cudaError_t error = emulator::bind_context(device);
  return error == cudaSuccess ? error : emulator::last_error() = error;
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int /*device*/) {
  if (attribute == cudaDevAttrMaxSharedMemoryPerBlockOptin)
    return answer(value, current.shared_bytes_limit);
  if (attribute == cudaDevAttrCanUseHostPointerForRegisteredMem)
    return answer(value, static_cast<int>(current.reaches_registered_memory));
  return answer(value, static_cast<int>(current.concurrent_managed_access));
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) { return answer(flags, current.device_flags); }
