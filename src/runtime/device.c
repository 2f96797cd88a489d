#include "runtime/device.h"

#include "runtime/driver.h"

GnStatus gn_make_current(int device, GnDeviceGuard* guard) {
  int current = 0;
  cudaError_t error = cudaGetDevice(&current);
  if (error == cudaSuccess && current != device) {
    // A thread that has never used CUDA reports device 0. Switching back to that would create a
    // CUDA context of about 500 MB there, or fail if another process has the card to itself.
    if (gn_push_context_if_none(device)) {
      guard->how = GN_PUSHED_CONTEXT;
      guard->device = device;
    } else {
      guard->how = GN_SET_DEVICE;
      guard->device = current;
      error = cudaSetDevice(device);
    }
  }
  return gn_cuda_status(error, "cannot switch to the vector's device");
}

// These failures go unreported: if CUDA cannot be used, the work itself says so.
static bool succeeded(cudaError_t error) { return !gn_failed(gn_cuda_status(error, "")); }

void gn_relax_capture(int device, GnDeviceGuard* guard) {
  if (device == GN_NO_DEVICE || guard->relaxed) return;
  guard->capture_mode = cudaStreamCaptureModeRelaxed;
  guard->relaxed = succeeded(cudaThreadExchangeStreamCaptureMode(&guard->capture_mode));
}

GnStatus gn_enter_device(int device, GnDeviceGuard* guard) {
  const GnStatus status = gn_switch_device(device, guard);
  gn_relax_capture(device, guard);
  return status;
}

void gn_restore(GnDeviceGuard* guard) {
  if (guard->relaxed) (void)succeeded(cudaThreadExchangeStreamCaptureMode(&guard->capture_mode));
  if (guard->how == GN_SET_DEVICE) (void)succeeded(cudaSetDevice(guard->device));
  if (guard->how == GN_PUSHED_CONTEXT) gn_pop_context(guard->device);
  *guard = (GnDeviceGuard){0};
}
