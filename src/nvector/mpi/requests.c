// Non-blocking reductions over all ranks.
#include <stdlib.h>

#include "nvector/mpi/allreduce.h"

struct GnomonMPIRequest_ {
  GnAllreduce allreduce;
};

static SUNErrCode begin(const char* function, GnReduceOperation operation,
                        GnomonMPIRequest* request) {
  GnomonMPIRequest made = request ? malloc(sizeof *made) : NULL;
  GnAllreduce on_stack;
  GnAllreduce* allreduce = made ? &made->allreduce : &on_stack;
  const SUNErrCode code = gn_allreduce_begin(allreduce, function, operation);
  if (request) *request = code == SUN_SUCCESS ? made : NULL;
  if (code != SUN_SUCCESS) {
    free(made);
    return code;
  }

  GnCommContext* context = allreduce->context;
  if (!made) {  // the other ranks have begun theirs, so send them the failure
    gn_comm_fail(
        context,
        gn_report_status(context->sunctx, function,
                         request ? gn_failure(SUN_ERR_MALLOC_FAIL, "no host memory for a request")
                                 : gn_failure(SUN_ERR_ARG_CORRUPT, "the output is NULL")));
    return gn_allreduce_now(allreduce, NULL);
  }
  gn_comm_post(context, &allreduce->collective);
  gn_comm_advance(context);
  return SUN_SUCCESS;
}

SUNErrCode Gnomon_BeginMPIReduction(GnomonReduction kind, N_Vector first, N_Vector second,
                                    N_Vector third, GnomonMPIRequest* request) {
  return begin(__func__, gn_single_reduction(kind, first, second, third), request);
}

SUNErrCode Gnomon_BeginMPIReductions(GnomonReduction kind, int count, N_Vector* X, N_Vector* Y,
                                     N_Vector common, GnomonMPIRequest* request) {
  return begin(__func__, gn_many_reductions(kind, count, X, Y, common), request);
}

static SUNErrCode check(const char* function, const GnomonMPIRequest* request, const void* output,
                        GnReal* results) {
  const bool exists = request && *request;
  return gn_check_request(exists ? (*request)->allreduce.context->sunctx : NULL, function, exists,
                          output, results);
}

static SUNErrCode end(const char* function, GnomonMPIRequest* request, GnReal* results) {
  (*request)->allreduce.function = function;
  const SUNErrCode code = gn_allreduce_end(&(*request)->allreduce, results);
  free(*request);
  *request = NULL;
  return code;
}

SUNErrCode Gnomon_WaitMPIRequest(GnomonMPIRequest* request, sunrealtype* results) {
  const SUNErrCode code = check(__func__, request, results, results);
  return code != SUN_SUCCESS ? code : end(__func__, request, results);
}

SUNErrCode Gnomon_TestMPIRequest(GnomonMPIRequest* request, sunbooleantype* done,
                                 sunrealtype* results) {
  if (done) *done = SUNTRUE;  // or a loop that polls would never end
  const SUNErrCode code = check(__func__, request, done, results);
  if (code != SUN_SUCCESS) return code;
  gn_comm_advance((*request)->allreduce.context);
  *done = (*request)->allreduce.collective.stage == GN_COLLECTIVE_DONE;
  return *done && results ? end(__func__, request, results) : SUN_SUCCESS;
}

SUNErrCode Gnomon_AbandonMPIRequest(GnomonMPIRequest* request) {
  return request && *request ? end(__func__, request, NULL) : SUN_SUCCESS;
}
