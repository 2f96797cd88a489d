// The getters and setters of a vector's arrays.
#include "nvector/cuda/context/queue.h"
#include "nvector/cuda/host_array.h"
#include "runtime/host_memory.h"

// The caller may keep the array that v computes in, so nothing on v is deferred from now on.
static void share(N_Vector v, const char* function) {
  if (atomic_load_explicit(&gn_private(v)->shared, memory_order_relaxed)) return;
  // The program may have synchronised while steps on v were still queued, and may now use the array
  // on any stream. That holds even if kernel fusion has been turned off since.
  if (gn_queue_of(gn_context(v)) && gn_has_pending_work(&gn_private(v)->use))
    (void)gn_report_status(v->sunctx, function, gn_wait_for_vector(v, false));
  gn_make_shared(v);
  (void)gn_report_status(v->sunctx, function, gn_flush_for_sharing(gn_context(v)));
}

static bool is_managed_by_cuda(N_Vector v) {
  return gn_private(v)->managed && !gn_computes_in_host_memory(v);
}

// ---- Getters

static GnReal* device_array(N_Vector v) {
  (void)gn_note_device_use(v, false);
  gn_set_pending_work(&gn_private(v)->use,
                      true);  // the caller's own, which a move must not overtake
  return gn_device_array(v);
}

sunrealtype* Gnomon_BorrowDeviceArray(N_Vector v) {
  v = gn_local_or_self(v);
  if (gn_check_vector(v, __func__) != SUN_SUCCESS) return NULL;
  (void)gn_report_status(v->sunctx, __func__, gn_flush_vector(v));
  return device_array(v);
}

sunrealtype* N_VGetDeviceArrayPointer_Cuda(N_Vector v) {
  v = gn_local_or_self(v);
  if (gn_check_and_flush(v, __func__) != SUN_SUCCESS) return NULL;
  if (gn_device_array(v)) share(v, __func__);
  return device_array(v);
}

static GnReal* host_array(N_Vector v, const char* function) {
  if (gn_check_and_flush(v, function) != SUN_SUCCESS) return NULL;
  GnReal* array = gn_array_of(gn_content(v)->host_data);
  if (array && array == gn_device_array(v)) share(v, function);
  return array;
}

sunrealtype* N_VGetHostArrayPointer_Cuda(N_Vector v) {
  return host_array(gn_local_or_self(v), __func__);
}

GnReal* gn_generic_get_array(N_Vector v) {
  static const char function[] = "N_VGetArrayPointer";
  GnReal* array = host_array(v, function);
  if (!array) return NULL;
  const GnHostState state = gn_host_state(v);
  if (is_managed_by_cuda(v)) {
    if (state != GN_HOST_PAGEABLE) gn_set_host_state(v, GN_HOST_IN_USE);
    (void)gn_report_status(v->sunctx, function, gn_wait_for_vector(v, true));
  } else if (state == GN_HOST_STALE && gn_private(v)->is_clone && !gn_computes_in_host_memory(v)) {
    gn_set_host_state(v, GN_HOST_FETCHED_STALE);
  }
  return array;
}

// ---- Setters

static bool set_array(N_Vector v, const char* function, GnReal* array, bool on_host) {
  if (gn_check_and_flush(v, function) != SUN_SUCCESS) return false;
  GnPrivate* private = gn_private(v);
  GnReal* values = gn_host_state(v) == GN_HOST_REDIRECTED ? private->displaced : gn_device_array(v);
  share(v, function);
  gn_set_array(v, array, on_host);

  // On the host backend a host pointer replaces the vector's one array, which is what SUNDIALS's
  // dense Jacobians need. Code written for a GPU may mean otherwise, and gn_note_copy finds out.
  const bool redirected = on_host && !private->managed && gn_computes_in_host_memory(v) && values &&
                          array && array == gn_device_array(v) && array != values &&
                          array != gn_array_of(private->device.owned);
  private->displaced = values;
  gn_set_host_state(v, redirected ? GN_HOST_REDIRECTED : GN_HOST_CURRENT);
  return true;
}

void N_VSetHostArrayPointer_Cuda(sunrealtype* array, N_Vector v) {
  (void)set_array(gn_local_or_self(v), __func__, array, true);
}

void N_VSetDeviceArrayPointer_Cuda(sunrealtype* array, N_Vector v) {
  (void)set_array(gn_local_or_self(v), __func__, array, false);
}

void gn_generic_set_array(GnReal* array, N_Vector v) {
  if (!set_array(v, "N_VSetArrayPointer", array, true) || !array || !is_managed_by_cuda(v)) return;
  GN_DEVICE_GUARD(guard);
  (void)gn_switch_device(gn_context(v)->device, &guard);
  gn_set_host_state(v, gn_is_pageable(array) ? GN_HOST_PAGEABLE : GN_HOST_IN_USE);
}
