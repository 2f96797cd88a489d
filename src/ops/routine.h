// The short cut for the usual call, whose operands own arrays of one length, share a stream and
// have no failure behind them. It looks at each operand once, and explains nothing: at the first
// doubt it gives up, with nothing changed, and the call goes through the passes of ops/call.h
// instead.
#pragma once

#include "ops/submit.h"
#include "policy/bridge.h"
#include "vector/vector.h"

typedef struct {
  GnRoute route;
  size_t length;
  bool on_gpu;
  bool holds;
  int previous_device;
} GnRoutine;

GN_INLINE void gn_routine_begin(GnRoutine* routine) { *routine = (GnRoutine){.holds = true}; }

GN_INLINE bool gn_routine_lead(GnRoutine* routine, N_Vector v, GnPolicyRole kind) {
  GnRoute* route = &routine->route;
  const GnPrivate* private = gn_private(v);
  GnFamily* family = route->family = private->family;
  route->deferred = private->deferred;
  route->managed = private->managed;
  route->binned = private->binned;
  routine->length = private->owned_length;
  routine->on_gpu = family->backend == GNOMON_BACKEND_CUDA;
  if (routine->length == 0 || gn_failed(gn_family_failure(family))) return false;
  if (routine->on_gpu &&
      gn_failed(gn_policy_launch(gn_policy_of(v, kind), routine->length, &route->launch)))
    return false;
  return gn_route_is_queued(route) || gn_queue_is_idle(family);
}

// For an operand of another family than the first.
GN_INLINE bool gn_routine_stranger(const GnRoute* route, const GnPrivate* private) {
  GnFamily* family = private->family;
  return !route->deferred && private->managed == route->managed &&
         family->backend == route->family->backend && family->device == route->family->device &&
         !gn_failed(gn_family_failure(family)) && gn_queue_is_idle(family);
}

GN_INLINE GnReal* gn_routine_give_up(GnRoutine* routine) {
  routine->holds = false;
  return NULL;
}

// v's array. It means nothing once the short cut has given up.
GN_INLINE GnReal* gn_routine_operand(GnRoutine* routine, N_Vector v, GnPolicyRole kind) {
  if (!routine->holds || !gn_is_vector(v)) return gn_routine_give_up(routine);
  GnRoute* route = &routine->route;
  const struct _N_VectorContent_Cuda* content = gn_content(v);
  GnPrivate* private = content->priv;
  const bool leads = !route->family;
  if (leads ? !gn_routine_lead(routine, v, kind)
            : private->family != route->family && !gn_routine_stranger(route, private))
    return gn_routine_give_up(routine);
  if (content->device_data != private->device.owned || private->deferred != route->deferred ||
      private->owned_length != routine->length || (size_t)content->length != routine->length)
    return gn_routine_give_up(routine);

  GnReal* array = content->device_data->ptr;
  if (atomic_load_explicit(&private->exposed, memory_order_relaxed)) route->exposed = true;
  if (!routine->on_gpu) return array;
  if (kind == GN_STREAMING_POLICY) gn_note_busy(private);
  if ((leads && kind == GN_STREAMING_POLICY) ||
      gn_policy_is_on(content->stream_exec_policy, route->launch.stream))
    return array;
  return gn_routine_give_up(routine);
}

// These two go around the submission of the call's one record, and pass its outcome on. A failure
// is for the passes to mark and report.
GN_INLINE GnStatus gn_routine_enter(GnRoutine* routine) {
  return gn_enter_device(routine->route.family->device, &routine->previous_device);
}

GN_INLINE GnStatus gn_routine_leave(const GnRoutine* routine, GnStatus outcome) {
  gn_leave_device(routine->previous_device);
  if (!gn_failed(outcome)) gn_family_count(routine->route.family, GNOMON_COUNTER_OPERATIONS, 1);
  return outcome;
}
