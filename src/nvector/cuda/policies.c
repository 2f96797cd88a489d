// Changing a vector's policies.
#include "nvector/cuda/context/queue.h"
#include "nvector/cuda/vector.h"
#include "runtime/policy.h"

typedef struct {
  SUNCudaExecPolicy *streaming, *reduction;
} Policies;

static GnStatus move_to(N_Vector v, cudaStream_t to) {
  cudaStream_t from = NULL;
  GnStatus status = gn_vector_stream(v, &from);
  if (!gn_failed(status)) status = gn_flush_before(gn_context(v), to);
  return gn_failed(status) ? status
                           : gn_move_to_stream(gn_context(v), &gn_private(v)->use, from, to);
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
  v = gn_local_or_self(v);
  const SUNErrCode code = gn_check_and_flush(v, __func__);
  if (code != SUN_SUCCESS) return code;
  Policies made = {0};
  GnStatus status = gn_policy_copy(streaming, GN_STREAMING_POLICY, &made.streaming);
  if (!gn_failed(status)) status = gn_policy_copy(reduction, GN_REDUCTION_POLICY, &made.reduction);
  return install(v, __func__, made, status);
}

SUNErrCode Gnomon_SetStream(N_Vector v, cudaStream_t stream) {
  v = gn_local_or_self(v);
  const SUNErrCode code = gn_check_and_flush(v, __func__);
  if (code != SUN_SUCCESS) return code;
  N_VectorContent_Cuda content = gn_content(v);
  Policies made = {0};
  GnStatus status = gn_policy_copy_to_stream(content->stream_exec_policy, stream, &made.streaming);
  if (!gn_failed(status))
    status = gn_policy_copy_to_stream(content->reduce_exec_policy, stream, &made.reduction);
  return install(v, __func__, made, status);
}

SUNErrCode Gnomon_GetStream(N_Vector v, cudaStream_t* stream) {
  v = gn_local_or_self(v);
  const SUNErrCode code = gn_check_vector(v, __func__);
  if (code != SUN_SUCCESS) return code;
  if (!stream) return gn_report(v->sunctx, __func__, SUN_ERR_ARG_CORRUPT, "the output is NULL");
  return gn_report_status(v->sunctx, __func__,
                          gn_policy_stream(gn_content(v)->stream_exec_policy, stream));
}
