// The one check of a call's operands, which also notes whatever needs more than a plain launch.
#include "nvector/cuda/call_check.h"

#include <stdarg.h>
#include <stdio.h>

#include "nvector/cuda/buffer.h"
#include "nvector/cuda/context/queue.h"
#include "nvector/cuda/each_operand.h"
#include "nvector/cuda/host_array.h"

void gn_call_refuse(GnCall* call, SUNErrCode code, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(call->refusal, sizeof call->refusal, format, arguments);
  va_end(arguments);
  call->status = gn_failure(code, call->refusal);
  call->refused = true;
}

// ---- What every operand goes through

static GnStatus context_problem(const GnCall* call, const GnContext* context) {
  const GnContext* first = call->dispatch.context;
  if (!first || context == first) return gn_ok();
  if (context->backend != first->backend)
    return gn_failure(SUN_ERR_ARG_INCOMPATIBLE, "is on a different backend");
  if (context->device != first->device)
    return gn_failure(SUN_ERR_ARG_INCOMPATIBLE, "is on a different device");
  return gn_ok();
}

// Unwraps *operand, and says why the call cannot use it, whatever its length.
GN_INLINE GnStatus vector_problem(const GnCall* call, N_Vector* operand) {
  if (call->operands->unwrap && *operand) {
    const GnStatus problem = call->operands->unwrap(operand, call->first_as_passed);
    if (gn_failed(problem)) return problem;
  }
  N_Vector v = *operand;
  if (!gn_is_vector(v))
    return gn_is_wrapper(v) && call->operands->mpi_refusal
               ? gn_failure(SUN_ERR_ARG_WRONGTYPE, call->operands->mpi_refusal)
               : gn_vector_problem(v);
  const GnStatus problem = context_problem(call, gn_context(v));
  return gn_failed(problem) ? problem : gn_array_problem(v, gn_content(v)->device_data);
}

static void note_context(GnCall* call, GnContext* context) {
  // A queue holds steps on the vectors of its own context alone.
  if (context != call->dispatch.context) call->dispatch.deferred = false;
  if (!gn_queue_is_idle(context)) call->queued_work = true;
  if (!gn_failed(call->inherited)) call->inherited = gn_sticky_error(context);
}

static void note_stream(GnCall* call, cudaStream_t stream) {
  if (stream == call->dispatch.launch.stream) return;
  call->other_stream = true;
  call->dispatch.deferred = false;
}

static void note_vector_stream(GnCall* call, N_Vector v) {
  if (call->length == 0 || gn_failed(call->status)) return;
  cudaStream_t stream = NULL;
  call->status = gn_vector_stream(v, &stream);
  note_stream(call, stream);
}

static void note_array(GnCall* call, N_Vector v, GnRole role) {
  GnPrivate* private = gn_private(v);
  GnDispatch* dispatch = &call->dispatch;
  if (private->managed) dispatch->managed = true;
  if (!private->deferred) dispatch->deferred = false;
  if (gn_content(v)->device_data != private->device.owned) dispatch->user_owned = true;
  if (dispatch->user_owned || atomic_load_explicit(&private->shared, memory_order_relaxed))
    dispatch->shared = true;
  if (gn_call_leaves_work_running(call) && call->length > 0)
    gn_set_pending_work(&private->use, true);

  const GnHostState state = gn_note_device_use(v, role == GN_OUTPUT);
  // A request says that the caller will not touch the operands yet, so it need not wait for them.
  if (state == GN_HOST_PAGEABLE || (state == GN_HOST_IN_USE && call->kind != GN_CALL_REQUEST))
    call->host_access = true;
}

// The first operand decides the length and the device. Returns whether there is work to launch.
static bool follow_context(GnCall* call, GnContext* context, size_t length) {
  call->length = length;
  call->dispatch.context = context;
  call->dispatch.share_epoch = gn_share_epoch(context);
  note_context(call, context);
  if (length == 0) return false;
  call->status = gn_switch_device(context->device, &call->guard);
  // Steps neither allocate nor wait, and are the calls whose cost matters most.
  if (call->kind != GN_CALL_STEPS) gn_relax_capture(context->device, &call->guard);
  return !gn_failed(call->status);
}

// A first vector also decides the stream and the shape of the launch.
static void follow_first_vector(GnCall* call, N_Vector v) {
  GnDispatch* dispatch = &call->dispatch;
  call->first = v;
  dispatch->binned = gn_private(v)->binned;
  if (!follow_context(call, gn_context(v), (size_t)gn_content(v)->length)) return;

  const GnPolicyRole role = gn_call_reduces(call) ? GN_REDUCTION_POLICY : GN_STREAMING_POLICY;
  call->status = gn_backend(v)->get_launch(gn_policy_of(v, role), call->length, &dispatch->launch);
  // The vector's own stream is that of its streaming policy, and the other policy's may differ.
  if (role == GN_REDUCTION_POLICY) note_vector_stream(call, v);
  // Never defer on cudaStreamPerThread: it names a different stream in each thread, and another
  // thread may flush the queue.
  if (dispatch->launch.stream == cudaStreamPerThread) dispatch->deferred = false;
}

GN_INLINE void note_vector(GnCall* call, N_Vector v, N_Vector as_passed, GnRole role) {
  if (!call->dispatch.context) {
    call->first_as_passed = as_passed;
    follow_first_vector(call, v);
  } else {
    if (gn_context(v) != call->dispatch.context) note_context(call, gn_context(v));
    note_vector_stream(call, v);
  }
  note_array(call, v, role);
}

// ---- The operands of a loop

// Returns false. `v` is needed only if the problem is its length.
__attribute__((cold)) static bool refuse_operand(GnCall* call, N_Vector v, GnRole role, size_t step,
                                                 GnStatus problem) {
  static const char* const roles[] = {[GN_FIRST_INPUT] = "first input",
                                      [GN_SECOND_INPUT] = "second input",
                                      [GN_MASK] = "mask",
                                      [GN_OUTPUT] = "output"};
  const size_t steps = (size_t)call->operands->rows * (size_t)call->operands->lists;
  char where[64] = "";
  char lengths[64] = "";
  if (steps > 1) (void)snprintf(where, sizeof where, " in step %zu of %zu", step + 1, steps);
  if (problem.code == SUN_ERR_ARG_DIMSMISMATCH)
    (void)snprintf(lengths, sizeof lengths, ": %lld, not %zu", (long long)gn_content(v)->length,
                   call->length);
  gn_call_refuse(call, problem.code, "the %s%s %s%s", roles[role], where, problem.what, lengths);
  return false;
}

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

static bool has_the_calls_length(const GnCall* call, N_Vector v, GnRole role) {
  const size_t length = (size_t)gn_content(v)->length;
  // IDAS's quadrature sensitivities pass a longer second input, and SUNDIALS's vectors allow it.
  const bool may_be_longer = role == GN_SECOND_INPUT && call->kind == GN_CALL_STEPS;
  return may_be_longer ? length >= call->length : length == call->length;
}

static bool accept_operand(void* state, N_Vector v, GnRole role, size_t step) {
  GnCall* call = state;
  N_Vector as_passed = v;
  GnStatus problem = vector_problem(call, &v);
  if (!gn_failed(problem) && call->first && !has_the_calls_length(call, v, role))
    problem = gn_failure(SUN_ERR_ARG_DIMSMISMATCH, "has a different length");
  if (gn_failed(problem)) return refuse_operand(call, v, role, step, problem);
  note_vector(call, v, as_passed, role);
  return true;
}

// An output that covers only part of an input would be a race between threads.
static bool check_overlaps(GnCall* call) {
  const GnOperands* o = call->operands;
  size_t step = 0;
  for (size_t list_index = 0; list_index < (size_t)o->lists; list_index++) {
    for (size_t row = 0; row < (size_t)o->rows; row++, step++) {
      const GnReal* z = gn_call_array(call, &o->z, row, list_index);
      if (gn_partly_overlap(z, gn_call_array(call, &o->x, row, list_index), call->length) ||
          gn_partly_overlap(z, gn_call_array(call, &o->y, row, list_index), call->length))
        return refuse_operand(
            call, NULL, GN_OUTPUT, step,
            gn_failure(SUN_ERR_ARG_INCOMPATIBLE, "overlaps an input without being the same array"));
    }
  }
  return true;
}

static bool check_loop(GnCall* call) {
  // Arrays that the vectors allocated themselves are either the same or apart.
  return check_lists(call) && gn_for_each_operand(call->operands, accept_operand, call) &&
         (!call->dispatch.user_owned || check_overlaps(call));
}

// ---- Named operands

static void accept_named_vector(GnCall* call, const GnNamedOperand* operand) {
  N_Vector v = operand->vector;
  const GnStatus problem = vector_problem(call, &v);
  if (gn_failed(problem))
    gn_call_refuse(call, problem.code, "the %s %s", operand->name, problem.what);
  else if ((size_t)gn_content(v)->length != operand->length)
    gn_call_refuse(call, SUN_ERR_ARG_DIMSMISMATCH,
                   "the %s has length %lld, but the matrix needs %zu", operand->name,
                   (long long)gn_content(v)->length, operand->length);
  else
    note_vector(call, v, operand->vector, gn_role_of(operand));
}

static void accept_buffer(GnCall* call, const GnNamedOperand* operand) {
  GnBuffer* buffer = operand->buffer;
  const GnStatus problem = context_problem(call, buffer->context);
  if (gn_failed(problem)) {
    gn_call_refuse(call, problem.code, "the %s %s", operand->name, problem.what);
    return;
  }
  const bool is_first = !call->dispatch.context;
  if (is_first)
    (void)follow_context(call, buffer->context, operand->length);
  else
    note_context(call, buffer->context);
  if (call->length == 0 || gn_failed(call->status)) return;

  cudaStream_t stream = NULL;
  call->status = gn_buffer_stream(buffer, &stream);
  if (is_first) call->dispatch.launch = gn_unlimited_launch(stream);
  note_stream(call, stream);
  if (buffer->managed) call->dispatch.managed = true;
  if (buffer->in_use_on_host) call->host_access = true;
  gn_set_pending_work(&buffer->use, true);
}

static bool clashes(const GnCall* call, const GnNamedOperand* output, const GnNamedOperand* input) {
  const GnReal* to = gn_call_vector(call, output->vector);
  const GnReal* from = gn_call_vector(call, input->vector);
  if (from == to) return output->access != GN_WRITTEN_IN_PLACE && output->length > 0;
  return gn_partly_overlap(from, to, ((uintptr_t)from < (uintptr_t)to ? input : output)->length);
}

static void check_output(GnCall* call, const GnNamedOperand* output) {
  const GnNamedOperand* named = call->operands->named;
  for (const GnNamedOperand* input = named; input < named + call->operands->named_count; input++)
    if (gn_is_named_vector(input) && input->access == GN_READ && clashes(call, output, input))
      gn_call_refuse(call, SUN_ERR_ARG_INCOMPATIBLE, "the %s overlaps the %s", output->name,
                     input->name);
}

static bool check_named(GnCall* call) {
  const GnNamedOperand* named = call->operands->named;
  const GnNamedOperand* end = named + call->operands->named_count;
  // The caller's refusals come first, since the lengths that it expects depend on its matrices.
  for (const GnNamedOperand* operand = named; operand < end && !call->refused; operand++)
    if (operand->refusal != SUN_SUCCESS)
      gn_call_refuse(call, operand->refusal, "%s", operand->reason);
  for (const GnNamedOperand* operand = named; operand < end && !call->refused; operand++) {
    if (operand->buffer)
      accept_buffer(call, operand);
    else if (operand->name)
      accept_named_vector(call, operand);
  }
  for (const GnNamedOperand* operand = named; operand < end && !call->refused; operand++)
    if (gn_is_named_vector(operand) && operand->access != GN_READ) check_output(call, operand);
  return !call->refused;
}

bool gn_check_operands(GnCall* call) {
  if (call->operands->named ? check_named(call) : check_loop(call)) return true;
  call->first = NULL;
  call->dispatch.context = NULL;
  return false;
}
