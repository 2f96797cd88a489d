#include "nvector/cuda/call.h"

#include <stdarg.h>
#include <stdio.h>

#include "common/trace.h"
#include "nvector/cuda/context/queue.h"
#include "nvector/cuda/each_operand.h"
#include "nvector/cuda/host_array.h"
#include "nvector/cuda/vector.h"
#include "runtime/streams.h"

static bool reduces(const GnCall* call) {
  return call->kind == GN_CALL_REDUCTION || call->kind == GN_CALL_REQUEST;
}

static bool leaves_work_running(const GnCall* call) { return call->kind != GN_CALL_REDUCTION; }

// ---- Refusals

static bool take_sunctx(void* sunctx, N_Vector v, GnRole role, size_t step) {
  (void)role, (void)step;
  if (v) *(SUNContext*)sunctx = v->sunctx;
  return !v;
}

SUNContext gn_sunctx_of(const GnOperands* operands) {
  SUNContext sunctx = NULL;
  (void)gn_for_each_operand(operands, take_sunctx, &sunctx);
  return sunctx;
}

void gn_call_refuse(GnCall* call, SUNErrCode code, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(call->refusal, sizeof call->refusal, format, arguments);
  va_end(arguments);
  call->status = gn_failure(code, call->refusal);
  call->refused = true;
}

// Returns false. `v` is needed only if the problem is its length.
__attribute__((cold)) static bool refuse_operand(GnCall* call, N_Vector v, GnRole role, size_t step,
                                                 GnStatus problem) {
  static const char* const roles[] = {[GN_FIRST_INPUT] = "first input",
                                      [GN_SECOND_INPUT] = "second input",
                                      [GN_MASK] = "mask",
                                      [GN_OUTPUT] = "output"};
  const size_t steps = (size_t)call->operands->rows * (size_t)call->operands->columns;
  char where[64] = "";
  char lengths[64] = "";
  if (steps > 1) (void)snprintf(where, sizeof where, " in step %zu of %zu", step + 1, steps);
  if (problem.code == SUN_ERR_ARG_DIMSMISMATCH)
    (void)snprintf(lengths, sizeof lengths, ": %lld, not %zu", (long long)gn_content(v)->length,
                   call->length);
  gn_call_refuse(call, problem.code, "the %s%s %s%s", roles[role], where, problem.what, lengths);
  return false;
}

// ---- Checking

static bool check_lists(GnCall* call) {
  const GnOperands* o = call->operands;
  if (!gn_has_valid_counts(o))
    gn_call_refuse(call, SUN_ERR_ARG_OUTOFRANGE, "a count must be at least 1");
  else if (o->lacks_array || gn_lacks_list(&o->x, o->rows) || gn_lacks_list(&o->y, o->rows) ||
           gn_lacks_list(&o->mask, o->rows) || gn_lacks_list(&o->z, o->rows))
    gn_call_refuse(call, SUN_ERR_ARG_CORRUPT,
                   "an array of vectors, coefficients or results is NULL");
  return !call->refused;
}

// Why v cannot be used together with the call's first operand.
static GnStatus mismatch(const GnCall* call, N_Vector v, GnRole role) {
  const GnContext* first = call->dispatch.context;
  const GnContext* context = gn_context(v);
  const sunindextype length = gn_content(v)->length;
  // IDAS's quadrature sensitivities pass a longer second input, and SUNDIALS's vectors allow it.
  const bool may_be_longer = role == GN_SECOND_INPUT && call->kind == GN_CALL_STEPS;
  const bool fits =
      may_be_longer ? length >= (sunindextype)call->length : length == (sunindextype)call->length;
  if (!fits && !call->operands->any_lengths)
    return gn_failure(SUN_ERR_ARG_DIMSMISMATCH, "has a different length");
  if (context == first) return gn_ok();
  if (context->backend != first->backend)
    return gn_failure(SUN_ERR_ARG_INCOMPATIBLE, "is on a different backend");
  if (context->device != first->device)
    return gn_failure(SUN_ERR_ARG_INCOMPATIBLE, "is on a different device");
  return gn_ok();
}

// Unwraps *operand, and says why the call cannot use it.
static GnStatus operand_problem(const GnCall* call, N_Vector* operand, GnRole role) {
  if (call->operands->unwrap && *operand) {
    const GnStatus problem = call->operands->unwrap(operand, call->first_as_passed);
    if (gn_failed(problem)) return problem;
  }
  N_Vector v = *operand;
  if (!gn_is_vector(v)) return gn_vector_problem(v);
  const GnStatus problem = call->first ? mismatch(call, v, role) : gn_ok();
  return gn_failed(problem) ? problem : gn_array_problem(v, gn_content(v)->device_data);
}

static void note_context(GnCall* call, GnContext* context) {
  // A queue holds steps on the vectors of its own context alone.
  if (context != call->dispatch.context) call->dispatch.deferred = false;
  if (!gn_queue_is_idle(context)) call->queued_work = true;
  if (!gn_failed(call->inherited)) call->inherited = gn_sticky_error(context);
}

static void note_stream(GnCall* call, N_Vector v) {
  if (call->length == 0 || gn_failed(call->status)) return;
  cudaStream_t stream = NULL;
  call->status = gn_vector_stream(v, &stream);
  if (stream == call->dispatch.launch.stream) return;
  call->other_stream = true;
  call->dispatch.deferred = false;
}

static void note_array(GnCall* call, N_Vector v, GnRole role) {
  GnPrivate* private = gn_private(v);
  GnDispatch* dispatch = &call->dispatch;
  if (private->managed) dispatch->managed = true;
  if (!private->deferred) dispatch->deferred = false;
  if (gn_content(v)->device_data != private->device.owned) dispatch->user_owned = true;
  if (dispatch->user_owned || atomic_load_explicit(&private->shared, memory_order_relaxed))
    dispatch->shared = true;
  if (leaves_work_running(call) && call->length > 0) gn_note_pending_work(private);

  const GnHostState state = gn_note_device_use(v, role == GN_OUTPUT);
  // A request says that the caller will not touch the operands yet, so it need not wait for them.
  if (state == GN_HOST_PAGEABLE || (state == GN_HOST_IN_USE && call->kind != GN_CALL_REQUEST))
    call->host_access = true;
}

// The first operand decides the length, the device, the stream and the shape of the launch.
static void follow_first_operand(GnCall* call, N_Vector v) {
  GnDispatch* dispatch = &call->dispatch;
  call->first = v;
  call->length = (size_t)gn_content(v)->length;
  dispatch->context = gn_context(v);
  dispatch->binned = gn_private(v)->binned;
  dispatch->sharings = gn_sharings(dispatch->context);
  note_context(call, dispatch->context);
  if (call->length == 0) return;

  const GnPolicyRole role = reduces(call) ? GN_REDUCTION_POLICY : GN_STREAMING_POLICY;
  call->status = gn_switch_device(dispatch->context->device, &call->guard);
  // Steps neither allocate nor wait, and are the calls whose cost matters most.
  if (call->kind != GN_CALL_STEPS) gn_relax_capture(dispatch->context->device, &call->guard);
  if (!gn_failed(call->status))
    call->status =
        gn_backend(v)->get_launch(gn_policy_of(v, role), call->length, &dispatch->launch);
  // The vector's own stream is that of its streaming policy, and the other policy's may differ.
  if (role == GN_REDUCTION_POLICY) note_stream(call, v);
  // Never defer on cudaStreamPerThread: it names a different stream in each thread, and another
  // thread may flush the queue.
  if (dispatch->launch.stream == cudaStreamPerThread) dispatch->deferred = false;
}

// Checks one operand, and notes whatever about it needs more than a plain launch.
static bool accept_operand(void* state, N_Vector v, GnRole role, size_t step) {
  GnCall* call = state;
  N_Vector as_passed = v;
  const GnStatus problem = operand_problem(call, &v, role);
  if (gn_failed(problem)) return refuse_operand(call, v, role, step, problem);
  if (!call->first) {
    call->first_as_passed = as_passed;
    follow_first_operand(call, v);
  } else {
    if (gn_context(v) != call->dispatch.context) note_context(call, gn_context(v));
    note_stream(call, v);
  }
  note_array(call, v, role);
  return true;
}

// An output that covers only part of an input would be a race between threads.
static bool check_overlaps(GnCall* call) {
  const GnOperands* o = call->operands;
  size_t step = 0;
  for (size_t column = 0; column < (size_t)o->columns; column++) {
    for (size_t row = 0; row < (size_t)o->rows; row++, step++) {
      const GnReal* z = gn_call_array(call, &o->z, row, column);
      if (gn_partly_overlap(z, gn_call_array(call, &o->x, row, column), call->length) ||
          gn_partly_overlap(z, gn_call_array(call, &o->y, row, column), call->length))
        return refuse_operand(
            call, NULL, GN_OUTPUT, step,
            gn_failure(SUN_ERR_ARG_INCOMPATIBLE, "overlaps an input without being the same array"));
    }
  }
  return true;
}

static bool check_operands(GnCall* call) {
  // Arrays that the vectors allocated themselves are either the same or apart.
  const bool accepted =
      check_lists(call) && gn_for_each_operand(call->operands, accept_operand, call) &&
      (!call->dispatch.user_owned || call->operands->any_lengths || check_overlaps(call));
  if (!accepted) call->first = NULL;
  return accepted;
}

// ---- Ordering the work after earlier work, and later work after it

static bool flush_operand(void* state, N_Vector v, GnRole role, size_t step) {
  (void)role, (void)step;
  GnCall* call = state;
  call->status = gn_flush_vector(gn_call_unwrap(call, v));
  return !gn_failed(call->status);
}

typedef struct {
  GnCall* call;
  bool before_the_work;
  cudaStream_t previous;  // operands that follow each other on one stream share an event
} Ordering;

static bool order_operand(void* state, N_Vector v, GnRole role, size_t step) {
  (void)role, (void)step;
  Ordering* ordering = state;
  GnCall* call = ordering->call;
  cudaStream_t own = call->dispatch.launch.stream;
  cudaStream_t stream = NULL;
  call->status = gn_vector_stream(gn_call_unwrap(call, v), &stream);
  if (!gn_failed(call->status) && stream != own && stream != ordering->previous) {
    ordering->previous = stream;
    call->status =
        ordering->before_the_work ? gn_order_streams(stream, own) : gn_order_streams(own, stream);
  }
  return !gn_failed(call->status);
}

static void order_streams(GnCall* call, bool before_the_work) {
  Ordering ordering = {call, before_the_work, call->dispatch.launch.stream};
  if (!gn_failed(call->status)) (void)gn_for_each_operand(call->operands, order_operand, &ordering);
}

// ---- Managed arrays that code on the CPU works on (see host_array.h)

static bool pin_operand(void* state, N_Vector v, GnRole role, size_t step) {
  (void)role, (void)step;
  GnCall* call = state;
  call->status = gn_pin_if_pageable(gn_call_unwrap(call, v));
  return !gn_failed(call->status);
}

static bool unpin_operand(void* state, N_Vector v, GnRole role, size_t step) {
  (void)role, (void)step;
  gn_unpin(gn_call_unwrap(state, v));
  return true;
}

// Captured work does not run now, so there is nothing to wait for.
static void begin_host_access(GnCall* call) {
  bool capturing = false;
  gn_relax_capture(call->dispatch.context->device, &call->guard);
  call->status = gn_stream_is_capturing(call->dispatch.launch.stream, &capturing);
  call->must_wait = !gn_failed(call->status) && !capturing;
  if (call->must_wait) (void)gn_for_each_operand(call->operands, pin_operand, call);
}

static void end_host_access(GnCall* call) {
  const GnStatus waited = gn_wait_for_stream(call->dispatch.launch.stream);
  if (!gn_failed(call->status)) call->status = waited;
  (void)gn_for_each_operand(call->operands, unpin_operand, call);
}

// ---- The pair

bool gn_call_begin(GnCall* call, const char* function, GnCallKind kind,
                   const GnOperands* operands) {
  gn_trace_begin(function);
  // Field by field, so that the long text of a refusal is not cleared in every call.
  call->first = call->first_as_passed = NULL;
  call->length = 0;
  call->dispatch = (GnDispatch){.deferred = kind != GN_CALL_DIRECT};
  call->status = call->inherited = gn_ok();
  call->function = function;
  call->kind = kind;
  call->operands = operands;
  call->guard = (GnDeviceGuard){0};
  call->other_stream = call->queued_work = call->host_access = call->must_wait = false;
  call->refused = call->ended = false;

  if (!check_operands(call)) return false;
  // A failed reduction is how a solver, which ignores most return values, learns of a sticky error.
  if (reduces(call) && !gn_failed(call->status)) call->status = call->inherited;
  if (gn_failed(call->status) || call->length == 0) return false;

  if (call->queued_work && !call->dispatch.deferred)
    (void)gn_for_each_operand(operands, flush_operand, call);
  if (call->other_stream) order_streams(call, true);
  if (call->host_access && !gn_failed(call->status)) begin_host_access(call);
  return !gn_failed(call->status);
}

bool gn_call_may_wait(GnCall* call) {
  bool capturing = false;
  call->status = gn_backend(call->first)->is_capturing(call->dispatch.launch.stream, &capturing);
  if (!gn_failed(call->status) && !capturing) return true;

  // The steps that a reduction would have been fused with must still be launched.
  const GnStatus flushed = gn_flush(call->dispatch.context);
  if (gn_failed(flushed)) call->status = flushed;
  if (!gn_failed(call->status))
    gn_call_refuse(
        call, SUN_ERR_ARG_INCOMPATIBLE,
        "a reduction cannot be captured into a CUDA graph, nor can a test of indices or pivots: "
        "the host has to wait");
  return false;
}

// Work that failed on the way may have affected any operand. A refusal or an inherited sticky error
// concerns only the vectors that should have been written.
static bool set_sticky_error(void* state, N_Vector v, GnRole role, size_t step) {
  (void)step;
  const GnCall* call = state;
  if (!v || (role != GN_OUTPUT && (call->refused || gn_failed(call->inherited)))) return true;
  v = gn_call_unwrap(call, v);
  if (gn_is_vector(v))
    gn_set_sticky_error(gn_context(v),
                        (gn_failed(call->status) ? call->status : call->inherited).code);
  return true;
}

static void end_without_report(GnCall* call) {
  call->ended = true;
  if (call->must_wait) end_host_access(call);
  if (call->other_stream && leaves_work_running(call) && !call->refused) {
    order_streams(call, false);
    // Without that ordering, an operand's stream could free its memory under a running kernel.
    if (gn_failed(call->status)) {
      gn_relax_capture(call->dispatch.context->device, &call->guard);
      (void)gn_wait_for_stream(call->dispatch.launch.stream);
    }
  }
  if (gn_failed(call->status) || gn_failed(call->inherited))
    (void)gn_for_each_operand(call->operands, set_sticky_error, call);
  if (call->first) gn_context_count(call->dispatch.context, GNOMON_COUNTER_OPERATIONS, 1);
  gn_leave_device(&call->guard);
  gn_trace_end();
}

void gn_call_unwind(GnCall* call) {
  if (call->ended) return;
  call->status = gn_failure(SUN_ERR_USER_FCN_FAIL, "an exception interrupted the call");
  end_without_report(call);
}

// The report comes last, so that a handler finds everything in order, and may throw.
SUNErrCode gn_call_end(GnCall* call) {
  end_without_report(call);
  if (gn_failed(call->status))
    gn_report_failure(gn_sunctx_of(call->operands), call->function, call->status);
  return call->status.code;
}
