#include "nvector/cuda/buffer.h"

#include "common/backend_choice.h"

uint64_t gn_new_version(void) {
  static _Atomic uint64_t latest;
  return atomic_fetch_add_explicit(&latest, 1, memory_order_relaxed) + 1;
}

static GnStatus take_stream(GnBuffer* buffer, GnPlacement placement) {
  if (gn_is_on_host(buffer->context)) return gn_ok();
  buffer->stream = placement.stream;
  buffer->use.stream_id = placement.stream_id;
  if (!placement.policy) return gn_ok();
  bool may_change = false;
  const GnStatus status = gn_policy_overrides_stream(placement.policy, &may_change);
  if (gn_failed(status)) return status;
  return may_change ? gn_policy_copy(placement.policy, GN_STREAMING_POLICY, &buffer->policy)
                    : gn_policy_stream(placement.policy, &buffer->stream);
}

static GnStatus take_helper(GnBuffer* buffer, SUNMemoryHelper helper) {
  if (helper) return gn_helper_share(helper, &buffer->helper);
  helper = SUNMemoryHelper_Cuda(buffer->sunctx);
  buffer->helper = (GnHelperRef){helper, helper != NULL};
  return helper ? gn_ok() : gn_failure(SUN_ERR_MALLOC_FAIL, "cannot make a memory helper");
}

bool gn_buffer_open(GnBuffer* buffer, const char* function, GnPlacement placement) {
  SUNContext sunctx = placement.sunctx;
  int devices = 0;
  GnomonBackend backend = GNOMON_BACKEND_UNSET;
  if (!placement.context) {
    if (placement.helper && !gn_check_helper(placement.helper, sunctx, function)) return false;
    backend = gn_choose_backend(sunctx, function, &devices);
    if (backend == GNOMON_BACKEND_UNSET) return false;
  }
  buffer->sunctx = sunctx;
  buffer->managed = placement.managed;
  buffer->version = gn_new_version();
  GnStatus status = take_helper(buffer, placement.helper);
  if (placement.context)
    buffer->context = gn_context_retain(placement.context);
  else if (!gn_failed(status))
    status = gn_context_new(backend, devices, buffer->helper.helper, &buffer->context);
  if (!gn_failed(status)) status = take_stream(buffer, placement);
  return gn_report_status(sunctx, function, status) == SUN_SUCCESS;
}

static GnStatus allocate(GnBuffer* buffer, size_t bytes) {
  const SUNMemoryType type = gn_memory_type(buffer->context, buffer->managed);
  cudaStream_t stream = NULL;
  GN_DEVICE_GUARD(guard);
  GnStatus status = gn_enter_device(buffer->context->device, &guard);
  if (!gn_failed(status)) status = gn_buffer_stream(buffer, &stream);
  if (!gn_failed(status))
    status = gn_helper_alloc(buffer->helper.helper, bytes, type, stream, &buffer->memory);
  if (gn_failed(status)) return status;
  buffer->bytes = bytes;
  gn_set_pending_work(&buffer->use, gn_is_stream_ordered(buffer->helper.helper, type));
  return status;
}

bool gn_buffer_allocate(GnBuffer* buffer, const char* function, size_t bytes, const char* purpose) {
  const GnStatus status = bytes > 0 ? allocate(buffer, bytes) : gn_ok();
  if (gn_failed(status)) gn_report_allocation(buffer->sunctx, function, status, bytes, purpose);
  return !gn_failed(status);
}

void gn_buffer_close(GnBuffer* buffer) {
  if (buffer->context) {
    // The stream is only passed to the helper: the caller may have destroyed it by now.
    cudaStream_t stream = NULL;
    (void)gn_buffer_stream(buffer, &stream);
    GN_DEVICE_GUARD(guard);
    (void)gn_enter_device(buffer->context->device, &guard);
    gn_helper_free(buffer->helper.helper, buffer->memory, stream);
    gn_context_release(buffer->context, stream);
  }
  gn_helper_release(buffer->helper);
  Gnomon_FreePolicy(buffer->policy);
  *buffer = (GnBuffer){0};
}

GnStatus gn_buffer_set_stream(GnBuffer* buffer, cudaStream_t stream) {
  if (gn_is_on_host(buffer->context)) return gn_ok();
  cudaStream_t from = NULL;
  GnStatus status = gn_buffer_stream(buffer, &from);
  if (!gn_failed(status)) status = gn_move_to_stream(buffer->context, &buffer->use, from, stream);
  if (gn_failed(status)) return status;
  Gnomon_FreePolicy(buffer->policy);
  buffer->policy = NULL;
  buffer->stream = stream;
  return status;
}

GnStatus gn_buffer_wait(const GnBuffer* buffer, bool for_host_access) {
  cudaStream_t stream = NULL;
  const GnStatus status = gn_buffer_stream(buffer, &stream);
  return gn_failed(status) ? status : gn_context_wait(buffer->context, stream, for_host_access);
}
