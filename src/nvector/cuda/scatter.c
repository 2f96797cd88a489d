// The entry point of scatter-add.
#include "nvector/cuda/call.h"
#include "nvector/cuda/context/execute.h"
#include "nvector/cuda/vector.h"

static bool values_overlap_vector(const GnScatter* scatter) {
  const uintptr_t values = (uintptr_t)scatter->value;
  const uintptr_t z = (uintptr_t)scatter->z;
  return values < z ? (z - values) / sizeof(GnReal) < scatter->count
                    : (values - z) / sizeof(GnReal) < scatter->length;
}

// Returns whether there is anything to add.
static bool check_arguments(GnCall* call, const GnScatter* scatter, GnomonScatter strategy) {
  if ((unsigned)strategy > GNOMON_SCATTER_COPIES)
    gn_call_refuse(call, SUN_ERR_ARG_OUTOFRANGE, "unknown strategy");
  else if (scatter->count == 0)
    return false;
  else if (!scatter->index || !scatter->value)
    gn_call_refuse(call, SUN_ERR_ARG_CORRUPT, "the array of indices or of values is NULL");
  else if (scatter->length == 0)
    gn_call_refuse(call, SUN_ERR_ARG_OUTOFRANGE,
                   "the vector is empty, so every index is out of range");
  else if (values_overlap_vector(scatter))
    gn_call_refuse(call, SUN_ERR_ARG_INCOMPATIBLE, "the values overlap the vector");
  return !gn_failed(call->status);
}

static void run(GnCall* call, GnScatter* scatter, GnomonScatter strategy) {
  const GnBackend* backend = call->dispatch.context->backend;
  if (strategy == GNOMON_SCATTER_DEFAULT) strategy = backend->default_scatter;
  if (strategy == GNOMON_SCATTER_COPIES)
    scatter->parts = gn_scatter_parts(scatter->length, scatter->count);
  // The threads go over the entries, not over the vector, so the policy is asked again.
  call->status = backend->get_launch(gn_policy_of(call->first, GN_STREAMING_POLICY), scatter->count,
                                     &call->dispatch.launch);
  if (gn_failed(call->status) || !gn_call_may_wait(call)) return;

  GnBadIndex bad_index = {0};
  call->status =
      gn_execute_scatter(call->dispatch.context, scatter, &call->dispatch.launch, &bad_index);
  if (!gn_failed(call->status) && bad_index.found)
    gn_call_refuse(call, SUN_ERR_ARG_OUTOFRANGE,
                   "index[%zu] is %lld, but the vector's length is %zu; nothing was added",
                   bad_index.position, (long long)bad_index.index, scatter->length);
}

SUNErrCode Gnomon_ScatterAdd(size_t count, const sunindextype* index, const sunrealtype* value,
                             N_Vector z, GnomonScatter strategy) {
  const GnOperands operands = {1, 1, .z = gn_one(z),
                               .mpi_refusal =
                                   "is an MPI vector: pass Gnomon_GetLocalVector of it, with "
                                   "indices that count from this rank's first element"};
  GnCall call GN_ENDED_ON_EXCEPTION;
  (void)gn_call_begin(&call, __func__, GN_CALL_DIRECT, &operands);
  if (!gn_failed(call.status)) {  // an empty vector's arguments are checked too
    GnScatter scatter = {call.length, count, index, value,
                         .z = gn_call_array(&call, &operands.z, 0, 0)};
    if (check_arguments(&call, &scatter, strategy)) run(&call, &scatter, strategy);
  }
  return gn_call_end(&call);
}
