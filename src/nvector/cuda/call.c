// The begin/end pair: ordering, waiting and sticky errors. call_check.c checks the operands.
#include "common/trace.h"
#include "nvector/cuda/buffer.h"
#include "nvector/cuda/call_check.h"
#include "nvector/cuda/context/queue.h"
#include "nvector/cuda/each_operand.h"
#include "nvector/cuda/host_array.h"
#include "runtime/streams.h"

static bool take_sunctx(void* sunctx, N_Vector v, GnRole role, size_t step) {
  (void)role, (void)step;
  if (v) *(SUNContext*)sunctx = v->sunctx;
  return !v;
}

SUNContext gn_sunctx_of(const GnOperands* operands) {
  SUNContext sunctx = NULL;
  (void)gn_for_each_operand(operands, take_sunctx, &sunctx);
  for (size_t k = 0; !sunctx && k < operands->named_count; k++)
    if (operands->named[k].buffer) sunctx = operands->named[k].buffer->sunctx;
  return sunctx;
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

// `found` is the outcome of asking for the operand's stream.
static bool order_stream(Ordering* ordering, GnStatus found, cudaStream_t stream) {
  GnCall* call = ordering->call;
  cudaStream_t own = call->dispatch.launch.stream;
  call->status = found;
  if (!gn_failed(found) && stream != own && stream != ordering->previous) {
    ordering->previous = stream;
    call->status =
        ordering->before_the_work ? gn_order_streams(stream, own) : gn_order_streams(own, stream);
  }
  return !gn_failed(call->status);
}

static bool order_vector(void* state, N_Vector v, GnRole role, size_t step) {
  (void)role, (void)step;
  Ordering* ordering = state;
  cudaStream_t stream = NULL;
  const GnStatus found = gn_vector_stream(gn_call_unwrap(ordering->call, v), &stream);
  return order_stream(ordering, found, stream);
}

static void order_streams(GnCall* call, bool before_the_work) {
  const GnOperands* operands = call->operands;
  Ordering ordering = {call, before_the_work, call->dispatch.launch.stream};
  if (!gn_failed(call->status)) (void)gn_for_each_operand(operands, order_vector, &ordering);
  for (size_t k = 0; k < operands->named_count && !gn_failed(call->status); k++) {
    if (!operands->named[k].buffer) continue;
    cudaStream_t stream = NULL;
    const GnStatus found = gn_buffer_stream(operands->named[k].buffer, &stream);
    (void)order_stream(&ordering, found, stream);
  }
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

  if (!gn_check_operands(call)) return false;
  // A failed reduction is how a solver, which ignores most return values, learns of a sticky error.
  if (gn_call_reduces(call) && !gn_failed(call->status)) call->status = call->inherited;
  if (gn_failed(call->status) || call->length == 0) return false;

  if (call->queued_work && !call->dispatch.deferred)
    (void)gn_for_each_operand(operands, flush_operand, call);
  if (call->other_stream) order_streams(call, true);
  if (call->host_access && !gn_failed(call->status)) begin_host_access(call);
  return !gn_failed(call->status);
}

bool gn_call_may_wait(GnCall* call) {
  bool capturing = false;
  call->status =
      call->dispatch.context->backend->is_capturing(call->dispatch.launch.stream, &capturing);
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
static void spread_failure(const GnCall* call, GnContext* context, GnRole role) {
  if (role == GN_OUTPUT || !(call->refused || gn_failed(call->inherited)))
    gn_set_sticky_error(context, (gn_failed(call->status) ? call->status : call->inherited).code);
}

static bool set_sticky_error(void* state, N_Vector v, GnRole role, size_t step) {
  (void)step;
  const GnCall* call = state;
  if (!v) return true;
  v = gn_local_or_self(gn_call_unwrap(call, v));  // a refused MPI vector is not written either
  if (gn_is_vector(v)) spread_failure(call, gn_context(v), role);
  return true;
}

static void end_for_buffer(const GnCall* call, const GnNamedOperand* operand) {
  if (gn_failed(call->status) || gn_failed(call->inherited))
    spread_failure(call, operand->buffer->context, gn_role_of(operand));
  if (operand->access != GN_READ && !call->refused) operand->buffer->version = gn_new_version();
}

static void end_without_report(GnCall* call) {
  call->ended = true;
  if (call->must_wait) end_host_access(call);
  if (call->other_stream && gn_call_leaves_work_running(call) && !call->refused) {
    order_streams(call, false);
    // Without that ordering, an operand's stream could free its memory under a running kernel.
    if (gn_failed(call->status)) {
      gn_relax_capture(call->dispatch.context->device, &call->guard);
      (void)gn_wait_for_stream(call->dispatch.launch.stream);
    }
  }
  if (gn_failed(call->status) || gn_failed(call->inherited))
    (void)gn_for_each_operand(call->operands, set_sticky_error, call);
  for (size_t k = 0; k < call->operands->named_count; k++)
    if (call->operands->named[k].buffer) end_for_buffer(call, &call->operands->named[k]);
  if (call->dispatch.context)
    gn_context_count(call->dispatch.context, GNOMON_COUNTER_OPERATIONS, 1);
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
