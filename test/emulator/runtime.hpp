// What the parts of the emulator share.
#pragma once

#include <emulator.h>

namespace emulator {

// For a misuse that would be undefined on a real device.
[[noreturn]] void die(const char* message);

// Counts one, and says whether this is the one to fail.
bool happens_to_fail(EmulatedKind kind);

// Lets one thread at a time into the emulator.
class RuntimeLock {
 public:
  RuntimeLock();
  ~RuntimeLock();
  RuntimeLock(const RuntimeLock&) = delete;
  RuntimeLock& operator=(const RuntimeLock&) = delete;

 private:
  OwnAllocations own_;
};

int& current_device();
// Whether the calling thread has a current CUDA context, which is then that of current_device().
bool& has_context();
// Gives the calling thread the context of `device`, and creates that if need be.
cudaError_t bind_context(int device);
cudaError_t& last_error();
cudaError_t& device_fault();

// The frame of a runtime function that needs a working device.
template <typename Body>
cudaError_t api_call(Body body) {
  const RuntimeLock lock;
  cudaError_t error = emulator_state()->devices == 0 ? cudaErrorNoDevice : device_fault();
  if (error == cudaSuccess && !has_context()) error = bind_context(current_device());
  if (error == cudaSuccess) error = body();
  if (device_fault() != cudaSuccess) error = device_fault();
  if (error != cudaSuccess) last_error() = error;
  return error;
}

// Whether a graph capture forbids this thread to allocate, free or wait. That capture is then
// invalidated, as in CUDA.
bool breaks_a_capture();

// The frame of such a function.
template <typename Body>
cudaError_t unsafe_api_call(Body body) {
  return api_call([&] { return breaks_a_capture() ? cudaErrorStreamCaptureUnsupported : body(); });
}

// Work runs only when something waits for it, so a missing wait leaves stale data behind.
void enqueue(cudaStream_t stream, Work work);
cudaError_t finish(cudaStream_t stream);
void finish_all();

}  // namespace emulator
