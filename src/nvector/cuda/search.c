// The index of the largest weighted magnitude. A reduction finds the magnitude and a search then
// finds its place, so the index is an integer throughout and never passes through a sunrealtype.
#include "nvector/cuda/context/execute.h"
#include "nvector/cuda/partials.h"
#include "nvector/cuda/reduce_call.h"
#include "nvector/cuda/wrapper.h"

static GnStatus locate(const GnCall* call, GnScope scope, GnReal* largest, size_t* index) {
  GnStatus status = gn_compute_results(call, scope, largest);
  if (gn_failed(status)) return status;
  const GnLargestSearch search = {call->length, gn_call_array(call, &call->operands->x, 0, 0),
                                  gn_call_array(call, &call->operands->y, 0, 0), *largest,
                                  call->dispatch.managed};
  status = gn_execute_search(call->dispatch.context, &search, &call->dispatch.launch, index);
  if (gn_failed(status) || *index != GN_NO_INDEX) return status;
  return gn_failure(SUN_ERR_ARG_CORRUPT, "the values changed during the call");
}

static GnomonPartial find_locally(const char* function, const GnOperands* operands) {
  GnCall call GN_ENDED_ON_EXCEPTION;
  const bool has_work = gn_call_begin(&call, function, GN_CALL_REDUCTION, operands);
  const GnScope scope = {GNOMON_WRMS_NORM, .max_norm = true, .length = call.length};
  GnTotal total = {0};
  size_t index = GN_NO_INDEX;
  if (has_work && gn_call_may_wait(&call)) call.status = locate(&call, scope, &total.value, &index);
  const SUNErrCode code = gn_call_end(&call);
  return code == SUN_SUCCESS ? gn_with_index(gn_make_partial(scope, &total), index)
                             : (GnomonPartial){.failure = code};
}

SUNErrCode Gnomon_FindLargestWeighted(N_Vector x, N_Vector w, sunindextype* index) {
  if (index) *index = -1;
  // A rank that passes only one MPI vector is refused, and must still tell the other ranks.
  const GnWrapperOps* wrapper = gn_wrapper_ops(gn_is_wrapper(x) ? x : w);
  const GnOperands operands = {1,
                               1,
                               .x = gn_one(x),
                               .y = gn_one(w),
                               .lacks_array = !index,
                               .unwrap = wrapper ? wrapper->unwrap : NULL};
  GnomonPartial partial = find_locally(__func__, &operands);
  const SUNErrCode code = wrapper ? wrapper->merge(__func__, &operands, &partial) : partial.failure;
  if (index && code == SUN_SUCCESS && gn_index_of(partial) != GN_NO_INDEX)
    *index = (sunindextype)gn_index_of(partial);
  return code;
}
