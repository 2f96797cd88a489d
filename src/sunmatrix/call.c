#include "sunmatrix/call.h"

#include <stdio.h>

#include "nvector/cuda/device/future.h"
#include "sunmatrix/failed_clone.h"

GnNamedOperand gn_matrix_operand(GnAccess access, SUNMatrix A, const GnFormat* format,
                                 const GnBlocks* shape) {
  if (A == gn_failed_clone())
    return (GnNamedOperand){"matrix", .refusal = SUN_ERR_MEM_FAIL,
                            .reason = GN_FAILED_CLONE_PROBLEM};
  GnNamedOperand operand = {"matrix", .access = access};
  GnMatrix* matrix = gn_matrix_of(A, format);
  if (!matrix) {
    operand.refusal = SUN_ERR_ARG_WRONGTYPE;
    (void)snprintf(operand.reason, sizeof operand.reason,
                   "a matrix is NULL, or not a %s matrix of Gnomon's", format->name);
    return operand;
  }

  const GnBlocks* a = &matrix->blocks;
  operand = gn_buffer_operand("matrix", access, &matrix->buffer, a);
  if (!shape) return operand;
  if (a->count != shape->count || a->rows != shape->rows || a->columns != shape->columns) {
    operand.refusal = SUN_ERR_ARG_DIMSMISMATCH;
    (void)snprintf(operand.reason, sizeof operand.reason,
                   "the matrix has %zu blocks of %zu by %zu, but needs %zu of %zu by %zu", a->count,
                   a->rows, a->columns, shape->count, shape->rows, shape->columns);
  } else if (a->order != shape->order) {
    operand.refusal = SUN_ERR_ARG_INCOMPATIBLE;
    (void)snprintf(operand.reason, sizeof operand.reason,
                   "the matrix is for vectors in the other order");
  }
  return operand;
}

void gn_call_launched(GnCall* call, GnStatus status, size_t values) {
  call->status = status;
  if (gn_failed(status)) return;
  gn_context_count(call->dispatch.context, GNOMON_COUNTER_LAUNCHES, 1);
  gn_context_count(call->dispatch.context, GNOMON_COUNTER_BYTES_MOVED, values * sizeof(GnReal));
}

size_t gn_call_search(GnCall* call, const GnSearch* search, const void* work, size_t values) {
  if (!gn_call_may_wait(call)) return GN_NO_INDEX;
  if (gn_call_is_on_host(call)) {
    gn_call_launched(call, gn_ok(), values);
    return search->on_host(work);
  }
  GnContext* context = call->dispatch.context;
  const GnTotalKernel kernel = {search->on_device, work, 1, call->dispatch.managed};
  GnTotal total = {.index = GN_NO_INDEX};
  gn_call_launched(
      call, gn_cuda_run_for_total(context->backend_state, &kernel, &call->dispatch.launch, &total),
      values);
  if (!gn_failed(call->status)) gn_context_count(context, GNOMON_COUNTER_WAITS, 1);
  return (size_t)total.index;
}

void gn_call_copy(GnCall* call, const GnBuffer* buffer, bool to_device, void* device, void* host,
                  size_t bytes) {
  if (gn_failed(call->status) || bytes == 0) return;
  GnMemory on_host = gn_memory_view(host, SUNMEMTYPE_HOST, bytes);
  GnMemory part = gn_memory_view(device, gn_memory_type(buffer->context, buffer->managed), bytes);
  // If `device` is the start of the buffer, give the helper its own SUNMemory rather than a view.
  SUNMemory on_device = device == gn_buffer_array(buffer) ? buffer->memory : &part;
  bool waited = false;
  call->status = buffer->context->backend->copy(
      buffer->helper.helper, to_device ? on_device : &on_host, to_device ? &on_host : on_device,
      bytes, call->dispatch.launch.stream, &waited);
  if (waited) gn_context_count(call->dispatch.context, GNOMON_COUNTER_WAITS, 1);
}
