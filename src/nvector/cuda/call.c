#include "nvector/cuda/call.h"

#include <stdio.h>

#include "nvector/cuda/context/queue.h"
#include "runtime/streams.h"

void gn_call_begin(GnCall* call, const char* function, GnPolicyRole kind, GnStatus so_far) {
  *call = (GnCall){.function = function,
                   .kind = kind,
                   .waits = kind == GN_REDUCTION_POLICY,
                   .route = {.deferred = true},
                   .previous_device = GN_ONLY_DEVICE,
                   .status = so_far};
}

// ---- Checking

static void refuse(GnCall* call, GnRole role, N_Vector v, GnStatus problem) {
  if (call->refused) return;
  call->refused = true;
  call->status = problem;
  call->culprit.role = role;
  call->culprit.entry = call->entry;
  call->culprit.vector = v;
}

static void report_refusal(const GnCall* call) {
  static const char* const roles[] = {[GN_FIRST_INPUT] = "first input",
                                      [GN_SECOND_INPUT] = "second input",
                                      [GN_MASK] = "mask",
                                      [GN_OUTPUT] = "output"};
  char where[64] = "";
  char lengths[64] = "";
  if (call->entry > 1)
    (void)snprintf(where, sizeof where, " in step %zu of %zu", call->culprit.entry, call->entry);
  if (call->status.code == SUN_ERR_ARG_DIMSMISMATCH)
    (void)snprintf(lengths, sizeof lengths, ": %lld, not %zu",
                   (long long)gn_content(call->culprit.vector)->length, call->length);
  gn_report(call->sunctx, call->function, call->status.code, "the %s%s %s%s",
            roles[call->culprit.role], where, call->status.what, lengths);
}

static void follow_lead(GnCall* call, N_Vector v) {
  call->lead = v;
  call->route.family = gn_family(v);
  call->route.binned = gn_private(v)->binned;
  call->length = (size_t)gn_content(v)->length;
  call->on_gpu = gn_on_gpu(v);
  if (!call->on_gpu || call->length == 0 || gn_failed(call->status)) return;
  call->status = gn_enter_device(gn_family(v)->device, &call->previous_device);
  if (!gn_failed(call->status))
    call->status = gn_policy_launch(gn_policy_of(v, call->kind), call->length, &call->route.launch);
}

static GnStatus operand_problem(const GnCall* call, N_Vector v) {
  if (!gn_is_vector(v)) return gn_vector_problem(v);
  if (call->lead && (size_t)gn_content(v)->length != call->length)
    return gn_failure(SUN_ERR_ARG_DIMSMISMATCH, "has a different length");
  if (call->lead && gn_on_gpu(v) != call->on_gpu)
    return gn_failure(SUN_ERR_ARG_INCOMPATIBLE, "is on a different backend");
  if (call->lead && gn_family(v)->device != gn_family(call->lead)->device)
    return gn_failure(SUN_ERR_ARG_INCOMPATIBLE, "is on a different device");
  return gn_array_problem(v, gn_content(v)->device_data);
}

static bool check(GnCall* call, N_Vector v, GnRole role) {
  if (!call->sunctx && v) call->sunctx = v->sunctx;
  const GnStatus problem = operand_problem(call, v);
  if (gn_failed(problem)) {
    refuse(call, role, v, problem);
    return false;
  }
  if (call->refused) return false;
  if (!call->lead) follow_lead(call, v);

  GnPrivate* private = gn_private(v);
  GnRoute* route = &call->route;
  route->managed |= private->managed;
  route->given |= gn_content(v)->device_data != private->device.owned;
  route->exposed |= route->given || atomic_load_explicit(&private->exposed, memory_order_relaxed);
  route->deferred &= private->deferred && private->family == route->family;
  call->any_queue |= !gn_queue_is_idle(private->family);
  if (!gn_failed(call->earlier)) call->earlier = gn_family_failure(private->family);
  if (call->on_gpu && !gn_failed(call->status)) {
    cudaStream_t home = NULL;
    call->status = gn_home_stream(v, &home);
    call->any_other_stream |= home != route->launch.stream;
    route->deferred &= !call->any_other_stream;
  }
  return true;
}

void gn_call_check_overlap(GnCall* call, const GnReal* output, const GnReal* input) {
  if (call->pass == GN_PASS_CHECK && gn_partly_overlap(output, input, call->length))
    refuse(call, GN_OUTPUT, NULL,
           gn_failure(SUN_ERR_ARG_INCOMPATIBLE, "overlaps an input without being the same array"));
}

// ---- The other passes

static void order_streams(GnCall* call, N_Vector v) {
  if (gn_failed(call->status)) return;
  cudaStream_t own = call->route.launch.stream;
  cudaStream_t home = NULL;
  call->status = gn_home_stream(v, &home);
  if (gn_failed(call->status) || home == own || home == call->last_ordered) return;
  call->last_ordered = home;
  call->status =
      call->pass == GN_PASS_JOIN ? gn_order_streams(home, own) : gn_order_streams(own, home);
}

static bool leaves_work_behind(const GnCall* call) { return call->on_gpu && !call->waits; }

// An earlier failure spreads only to the outputs.
static void mark(const GnCall* call, N_Vector v, GnRole role) {
  if (!gn_failed(call->earlier))
    gn_family_mark(gn_family(v), call->status.code);
  else if (role == GN_OUTPUT)
    gn_family_mark(gn_family(v), call->earlier.code);
}

GnReal* gn_call_operand(GnCall* call, N_Vector v, GnRole role) {
  switch (call->pass) {
  case GN_PASS_CHECK:
    if (!check(call, v, role)) return NULL;
    break;
  case GN_PASS_FLUSH:
    if (!gn_failed(call->status)) call->status = gn_flush(gn_family(v));
    break;
  case GN_PASS_JOIN:
  case GN_PASS_FORK: order_streams(call, v); break;
  case GN_PASS_RUN:
    if (leaves_work_behind(call)) gn_note_busy(gn_private(v));
    break;
  case GN_PASS_MARK: mark(call, v, role); break;
  case GN_PASS_NONE:
  case GN_PASS_DONE: break;
  }
  return gn_device_array(v);
}

// ---- The order of the passes

// Bad operands and a reduction under capture are the caller's mistakes, and change nothing.
static bool spoils_values(const GnCall* call) {
  if (call->refused || call->status.code == SUN_ERR_ARG_INCOMPATIBLE) return false;
  return gn_failed(call->status) || gn_failed(call->earlier);
}

static bool is_needed(const GnCall* call, GnPass pass) {
  const bool has_work = !gn_failed(call->status) && call->length > 0;
  switch (pass) {
  case GN_PASS_FLUSH: return has_work && call->any_queue && !gn_route_is_queued(&call->route);
  case GN_PASS_JOIN: return has_work && call->any_other_stream;
  case GN_PASS_RUN: return has_work;
  case GN_PASS_FORK: return has_work && call->any_other_stream && leaves_work_behind(call);
  case GN_PASS_MARK: return spoils_values(call);
  case GN_PASS_NONE:
  case GN_PASS_CHECK:
  case GN_PASS_DONE: break;
  }
  return true;
}

bool gn_call_next_pass(GnCall* call) {
  // This is how a solver, which ignores most return values, learns of a failure.
  if (call->pass == GN_PASS_CHECK && call->kind == GN_REDUCTION_POLICY && !gn_failed(call->status))
    call->status = call->earlier;

  do call->pass++;
  while (!is_needed(call, call->pass));
  if (call->pass != GN_PASS_DONE) {
    call->entry = 0;
    call->last_ordered = call->route.launch.stream;
    return true;
  }

  // Kernels that a failure left unordered must not outlive an operand's stream-ordered memory.
  if (gn_failed(call->status) && !call->refused && call->any_other_stream &&
      leaves_work_behind(call))
    (void)gn_wait_for_stream(call->route.launch.stream);
  gn_leave_device(call->previous_device);
  if (!call->refused) gn_family_count(gn_family(call->lead), GNOMON_COUNTER_OPERATIONS, 1);
  if (call->refused)
    report_refusal(call);
  else if (gn_failed(call->status))
    gn_report_status(call->sunctx, call->function, call->status);
  return false;
}
