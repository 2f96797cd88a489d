// Non-blocking reductions over all ranks.
#include <stdlib.h>

#include "nvector/mpi/allreduce.h"

struct GnomonMPIRequest_ {
  GnAllreduce allreduce;
};

// Its collective must not be pending. *request may be NULL.
static void destroy(GnomonMPIRequest* request) {
  if (!*request) return;
  gn_allreduce_close(&(*request)->allreduce);
  free(*request);
}

// The other ranks have begun their requests, so a rank that cannot make one sends them the failure.
static SUNErrCode send_failure(const char* function, GnReduceOperation operation,
                               GnStatus failure) {
  GN_ALLREDUCE(allreduce);
  const SUNErrCode code = gn_allreduce_begin(&allreduce, function, operation);
  if (code != SUN_SUCCESS) return code;
  GnCommContext* context = allreduce.collective.context;
  gn_comm_fail(context, gn_report_status(context->sunctx, function, failure));
  return gn_allreduce_now(&allreduce, function, NULL);
}

static SUNErrCode begin(const char* function, GnReduceOperation operation,
                        GnomonMPIRequest* request) {
  if (!request)
    return send_failure(function, operation, gn_failure(SUN_ERR_ARG_CORRUPT, "the output is NULL"));
  *request = NULL;
  GnomonMPIRequest made GN_CLEANUP(destroy) = malloc(sizeof *made);
  if (!made)
    return send_failure(function, operation,
                        gn_failure(SUN_ERR_MALLOC_FAIL, "no host memory for a request"));
  made->allreduce.collective.context = NULL;
  const SUNErrCode code = gn_allreduce_begin(&made->allreduce, function, operation);
  if (code != SUN_SUCCESS) return code;
  gn_collective_post(&made->allreduce.collective);
  *request = made;
  made = NULL;
  gn_advance_collectives();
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
  return gn_check_request(exists ? (*request)->allreduce.collective.context->sunctx : NULL,
                          function, exists, output, results);
}

static SUNErrCode end(const char* function, GnomonMPIRequest* request, GnReal* results) {
  gn_collective_wait(&(*request)->allreduce.collective);
  GnomonMPIRequest ended GN_CLEANUP(destroy) = *request;
  *request = NULL;
  return gn_allreduce_finish(&ended->allreduce, function, results);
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
  *done = gn_collective_test(&(*request)->allreduce.collective);
  return *done && results ? end(__func__, request, results) : SUN_SUCCESS;
}

SUNErrCode Gnomon_AbandonMPIRequest(GnomonMPIRequest* request) {
  return request && *request ? end(__func__, request, NULL) : SUN_SUCCESS;
}
