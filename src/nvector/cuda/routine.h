// The short cut for the usual call, whose operands own arrays of one length, share a stream and
// have no failure behind them. It looks at each operand once, and explains nothing: at the first
// doubt it gives up, with nothing changed, and the call goes through the passes of ops/call.h
// instead.
#pragma once

#include "nvector/cuda/context/submit.h"
#include "nvector/cuda/vector.h"
#include "runtime/policy.h"

// The route is apart, since its address escapes, and the rest can then stay in registers.
typedef struct {
  GnRoute* route;
  GnFamily* family;
  size_t length;
  bool on_gpu, deferred;
  bool holds;
} GnRoutine;

GN_INLINE GnRoutine gn_routine(GnRoute* route) {
  *route = (GnRoute){0};
  return (GnRoutine){.route = route, .holds = true};
}

GN_INLINE bool gn_routine_lead(GnRoutine* routine, N_Vector v, GnPolicyRole kind) {
  GnRoute* route = routine->route;
  const GnPrivate* private = gn_private(v);
  GnFamily* family = routine->family = route->family = private->family;
  routine->deferred = route->deferred = private->deferred;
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
  GnRoute* route = routine->route;
  const struct _N_VectorContent_Cuda* content = gn_content(v);
  GnPrivate* private = content->priv;
  const bool leads = !routine->family;
  if (leads ? !gn_routine_lead(routine, v, kind)
            : private->family != routine->family && !gn_routine_stranger(route, private))
    return gn_routine_give_up(routine);
  if (content->device_data != private->device.owned || private->deferred != routine->deferred ||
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

// z = op(a, x, b, y), likewise.
GN_INLINE GnStep gn_routine_step(GnRoutine* routine, GnMapOp op, GnReal a, N_Vector x, GnReal b,
                                 N_Vector y, N_Vector z) {
  GnStep step = {.op = op, .a = a, .b = b};
  if (gn_map_reads_x(op)) step.x = gn_routine_operand(routine, x, GN_STREAMING_POLICY);
  if (gn_map_reads_y(op)) step.y = gn_routine_operand(routine, y, GN_STREAMING_POLICY);
  step.z = gn_routine_operand(routine, z, GN_STREAMING_POLICY);
  return step;
}

// Ends a call that entered its device, and says whether it succeeded. A failure is for the passes
// to mark and report.
GN_INLINE bool gn_routine_end(const GnRoutine* routine, int previous_device, GnStatus outcome) {
  gn_leave_device(previous_device);
  if (!gn_failed(outcome)) gn_family_count(routine->family, GNOMON_COUNTER_OPERATIONS, 1);
  return !gn_failed(outcome);
}

// Whether the steps have run. *status is left alone if the short cut has given up.
GN_INLINE bool gn_routine_run(const GnRoutine* routine, const GnStep* steps, size_t count,
                              GnStatus* status) {
  if (!routine->holds || !routine->family) return false;
  int previous = GN_ONLY_DEVICE;
  *status = gn_enter_device(routine->family->device, &previous);
  if (!gn_failed(*status))
    *status = gn_submit_run(routine->route, &(GnRun){routine->length, count, steps});
  return gn_routine_end(routine, previous, *status);
}
