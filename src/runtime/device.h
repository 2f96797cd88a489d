// Working on a vector's own device, whichever one the caller has made current.
#pragma once

#include "common/status.h"

// Stands for the device when there is at most one, so that no call need ask CUDA which is current.
enum { GN_ONLY_DEVICE = -1 };

// Makes `device` current. *previous is for gn_leave_device, which may follow a failure too.
static inline GnStatus gn_enter_device(int device, int* previous) {
  *previous = GN_ONLY_DEVICE;
  if (device == GN_ONLY_DEVICE) return gn_ok();
  int current = 0;
  cudaError_t error = cudaGetDevice(&current);
  if (error == cudaSuccess && current != device) {
    *previous = current;
    error = cudaSetDevice(device);
  }
  return gn_cuda_status(error, "cannot switch to the vector's device");
}

static inline void gn_leave_device(int previous) {
  if (previous != GN_ONLY_DEVICE) (void)cudaSetDevice(previous);
}
