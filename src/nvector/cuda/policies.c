// Changing a vector's policies.
#include "nvector/cuda/context/queue.h"
#include "nvector/cuda/vector.h"
#include "runtime/policy.h"
#include "runtime/streams.h"

typedef struct {
  SUNCudaExecPolicy *streaming, *reduction;
} Policies;

// Work on the new stream must not overtake the vector's work on the old one.
static GnStatus order_move(N_Vector v, cudaStream_t from, cudaStream_t to, unsigned long long id) {
  GnPrivate* private = gn_private(v);
  if (!gn_has_pending_work(v)) return gn_ok();
  if (from == to && id == private->stream_id) return gn_ok();
  if (!from) return gn_order_streams(from, to);

  // Any other stream may have been destroyed by now, so no event can be recorded on it.
  const GnStatus status = gn_wait_for_device_beside_captures();
  if (!gn_failed(status))
    atomic_store_explicit(&private->has_pending_work, false, memory_order_relaxed);
  return status;
}

static GnStatus move_to(N_Vector v, cudaStream_t to) {
  cudaStream_t from = NULL;
  GnStatus status = gn_vector_stream(v, &from);
  if (!gn_failed(status)) status = gn_flush_before(gn_context(v), to);
  if (gn_failed(status) || (!from && !to)) return status;

  GN_DEVICE_GUARD(guard);
  bool capturing = false;
  unsigned long long id = 0;
  status = gn_enter_device(gn_context(v)->device, &guard);
  if (!gn_failed(status)) status = gn_stream_is_capturing(to, &capturing);
  // Waiting would invalidate the capture. Whoever launches the graph has to order it after earlier
  // work.
  if (!gn_failed(status) && !capturing) status = gn_stream_id(to, &id);
  if (!gn_failed(status) && !capturing) status = order_move(v, from, to, id);
  if (!gn_failed(status)) gn_private(v)->stream_id = id;
  return status;
}

static GnStatus note_if_stream_may_change(N_Vector v, const SUNCudaExecPolicy* streaming) {
  bool overrides = false;
  const GnStatus status = gn_policy_overrides_stream(streaming, &overrides);
  if (overrides && !gn_computes_in_host_memory(v))
    atomic_store(&gn_context(v)->streams_may_change, true);
  return status;
}

// Installs the new policies, or frees them if `status`, the outcome of making them, is a failure or
// they cannot be used.
static SUNErrCode install(N_Vector v, const char* function, Policies made, GnStatus status) {
  N_VectorContent_Cuda content = gn_content(v);
  const size_t length = content->length > 0 ? (size_t)content->length : 0;
  GnLaunch launch;
  if (!gn_failed(status)) status = gn_policy_launch(made.reduction, length, &launch);
  if (!gn_failed(status)) status = gn_policy_launch(made.streaming, length, &launch);
  if (!gn_failed(status)) status = gn_backend(v)->get_stream(made.streaming, &launch.stream);
  if (!gn_failed(status)) status = move_to(v, launch.stream);
  if (!gn_failed(status)) status = note_if_stream_may_change(v, made.streaming);

  Policies unused = made;
  if (!gn_failed(status)) {
    unused = (Policies){content->stream_exec_policy, content->reduce_exec_policy};
    content->stream_exec_policy = made.streaming;
    content->reduce_exec_policy = made.reduction;
  }
  Gnomon_FreePolicy(unused.streaming);
  Gnomon_FreePolicy(unused.reduction);
  return gn_report_status(v->sunctx, function, status);
}

SUNErrCode N_VSetKernelExecPolicy_Cuda(N_Vector v, SUNCudaExecPolicy* streaming,
                                       SUNCudaExecPolicy* reduction) {
  const SUNErrCode code = gn_check_and_flush(v, __func__);
  if (code != SUN_SUCCESS) return code;
  Policies made = {0};
  GnStatus status = gn_policy_copy(streaming, GN_STREAMING_POLICY, &made.streaming);
  if (!gn_failed(status)) status = gn_policy_copy(reduction, GN_REDUCTION_POLICY, &made.reduction);
  return install(v, __func__, made, status);
}

SUNErrCode Gnomon_SetStream(N_Vector v, cudaStream_t stream) {
  const SUNErrCode code = gn_check_and_flush(v, __func__);
  if (code != SUN_SUCCESS) return code;
  N_VectorContent_Cuda content = gn_content(v);
  Policies made = {0};
  GnStatus status = gn_policy_copy_to_stream(content->stream_exec_policy, stream, &made.streaming);
  if (!gn_failed(status))
    status = gn_policy_copy_to_stream(content->reduce_exec_policy, stream, &made.reduction);
  return install(v, __func__, made, status);
}

SUNErrCode gn_take_stream_of(const char* function, N_Vector v, const SUNCudaExecPolicy* policy) {
  cudaStream_t stream = NULL;
  const SUNErrCode code = gn_report_status(v->sunctx, function, gn_policy_stream(policy, &stream));
  return code != SUN_SUCCESS ? code : Gnomon_SetStream(v, stream);
}

SUNErrCode Gnomon_GetStream(N_Vector v, cudaStream_t* stream) {
  const SUNErrCode code = gn_check_vector(v, __func__);
  if (code != SUN_SUCCESS) return code;
  if (!stream) return gn_report(v->sunctx, __func__, SUN_ERR_ARG_CORRUPT, "the output is NULL");
  return gn_report_status(v->sunctx, __func__,
                          gn_policy_stream(gn_content(v)->stream_exec_policy, stream));
}
