#include "common/trace.h"
#include "nvector/cuda/call.h"
#include "nvector/cuda/context/execute.h"

static GnStatus argument_problem(const GnScatter* scatter, GnomonScatter strategy) {
  if ((unsigned)strategy > GNOMON_SCATTER_COPIES)
    return gn_failure(SUN_ERR_ARG_OUTOFRANGE, "unknown strategy");
  if (scatter->count == 0) return gn_ok();
  if (!scatter->index || !scatter->value)
    return gn_failure(SUN_ERR_ARG_CORRUPT, "the array of indices or of values is NULL");
  if (scatter->length == 0)
    return gn_failure(SUN_ERR_ARG_OUTOFRANGE,
                      "the vector is empty, so every index is out of range");
  const uintptr_t values = (uintptr_t)scatter->value;
  const uintptr_t z = (uintptr_t)scatter->z;
  if (values < z ? (z - values) / sizeof(GnReal) < scatter->count
                 : (values - z) / sizeof(GnReal) < scatter->length)
    return gn_failure(SUN_ERR_ARG_INCOMPATIBLE, "the values overlap the vector");
  return gn_ok();
}

static GnStatus run(GnCall* call, GnScatter* scatter, GnomonScatter strategy, GnStray* stray) {
  if (strategy == GNOMON_SCATTER_COPIES || (strategy == GNOMON_SCATTER_DEFAULT && !call->on_gpu))
    scatter->parts = gn_scatter_parts(scatter->length, scatter->count);
  // The threads go over the entries, not over the vector.
  const GnStatus status = call->on_gpu ? gn_policy_launch(gn_policy_of(call->lead, call->kind),
                                                          scatter->count, &call->route.launch)
                                       : gn_ok();
  return gn_failed(status) ? status : gn_execute_scatter(&call->route, scatter, stray);
}

static SUNErrCode scatter_add(const char* function, N_Vector z, GnScatter scatter,
                              GnomonScatter strategy) {
  GnStatus problem = gn_ok();
  GnStray stray = {0};
  GnCall call;
  gn_call_begin(&call, function, GN_STREAMING_POLICY, gn_ok());
  call.route.deferred = false;
  while (gn_call_next_pass(&call)) {
    scatter.z = gn_call_operand(&call, z, GN_OUTPUT);
    scatter.length = call.length;
    problem = argument_problem(&scatter, strategy);
    if (gn_call_is_running(&call) && !gn_failed(problem) && scatter.count > 0)
      call.status = run(&call, &scatter, strategy, &stray);
  }
  if (gn_failed(call.status)) return call.status.code;
  if (!stray.found) return gn_report_status(z->sunctx, function, problem);
  return gn_report(z->sunctx, function, SUN_ERR_ARG_OUTOFRANGE,
                   "index[%zu] is %lld, but the vector's length is %zu; nothing was added",
                   stray.position, (long long)stray.index, scatter.length);
}

SUNErrCode Gnomon_ScatterAdd(size_t count, const sunindextype* index, const sunrealtype* value,
                             N_Vector z, GnomonScatter strategy) {
  gn_trace_begin(__func__);
  const SUNErrCode code = scatter_add(
      __func__, z, (GnScatter){.count = count, .index = index, .value = value}, strategy);
  gn_trace_end();
  return code;
}
