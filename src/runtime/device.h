// Guards that set up the calling thread's CUDA state for work on a vector, and restore it after.
#pragma once

#include "common/status.h"

GN_BEGIN_C

// These stand in for a device's number where no call need ask CUDA which device is current.
enum {
  GN_ONLY_DEVICE = -1,  // the machine has one GPU
  GN_NO_DEVICE = -2     // the host backend, which must not call CUDA at all
};

typedef enum { GN_NOT_SWITCHED, GN_SET_DEVICE, GN_PUSHED_CONTEXT } GnSwitch;

// What has to be restored. A zeroed guard restores nothing.
typedef struct {
  GnSwitch how;
  int device;  // to switch back to, or whose CUDA context was pushed
  bool relaxed;
  enum cudaStreamCaptureMode capture_mode;
} GnDeviceGuard;

#define GN_DEVICE_GUARD(name) GnDeviceGuard name GN_CLEANUP(gn_leave_device) = {0}

// The parts of the next functions that call CUDA. Most calls on most machines need neither.
GnStatus gn_make_current(int device, GnDeviceGuard* guard);
void gn_restore(GnDeviceGuard* guard);

// Makes `device` current. That is enough for launches.
static inline GnStatus gn_switch_device(int device, GnDeviceGuard* guard) {
  return device < 0 ? gn_ok() : gn_make_current(device, guard);
}

// Lets this thread allocate, free and wait. While any stream of the program is being captured in
// CUDA's global mode, those calls would otherwise fail and invalidate that capture.
void gn_relax_capture(int device, GnDeviceGuard* guard);

// Does both.
GnStatus gn_enter_device(int device, GnDeviceGuard* guard);

// Restores the thread's state, and leaves the guard zeroed. It may follow a failure too.
static inline void gn_leave_device(GnDeviceGuard* guard) {
  if (guard->relaxed || guard->how != GN_NOT_SWITCHED) gn_restore(guard);
}

GN_END_C
