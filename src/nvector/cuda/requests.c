// Non-blocking reductions. A request retains its first operand's context, which keeps the workspace
// pool alive once the vectors are gone.
#include <stdlib.h>

#include "common/trace.h"
#include "nvector/cuda/context/context.h"
#include "nvector/cuda/partials.h"
#include "nvector/cuda/reduce_call.h"

struct GnomonRequest_ {
  GnContext* context;
  SUNContext sunctx;
  GnStatus status;
  GnScope scope;
  size_t count;
  GnTotal* totals;     // one for each result, in the same allocation
  GnFuture batches[];  // one for every GN_MAX_RESULTS results
};

static size_t batches_for(size_t count) { return gn_divide_up(count, GN_MAX_RESULTS); }

// Returns whether every batch has arrived or failed. A failure is stored in request->status, and
// sets the sticky error.
static bool collect(GnomonRequest request, bool wait) {
  bool done = true;
  for (size_t b = 0; b < batches_for(request->count); b++) {
    GnFuture* batch = &request->batches[b];
    const GnStatus status = gn_future_wait(request->context->backend, batch, wait);
    done = done && !batch->running;
    if (!gn_failed(status)) continue;
    gn_set_sticky_error(request->context, status.code);
    request->status = status;
  }
  return done;
}

// A failure to enter the device shows in the CUDA calls that follow.
static bool collect_on_device(GnomonRequest request, bool wait) {
  GN_DEVICE_GUARD(guard);
  (void)gn_enter_device(request->context->device, &guard);
  return collect(request, wait);
}

// Waits for any batches that are running, and frees the request. *request may be NULL.
static void destroy(GnomonRequest* request) {
  if (!*request) return;
  GnContext* context = (*request)->context;
  GN_DEVICE_GUARD(guard);
  (void)gn_enter_device(context->device, &guard);
  (void)collect(*request, true);
  free(*request);
  *request = NULL;
  gn_context_release(context, NULL);  // the vectors' stream may be gone
}

// ---- Beginning

// Returns NULL, and fails the call, if there is no memory.
static GnomonRequest new_request(GnCall* call, GnomonReduction kind) {
  const size_t count = (size_t)call->operands->rows;
  const size_t batches = batches_for(count);
  GnomonRequest request =
      calloc(1, sizeof *request + batches * sizeof(GnFuture) + count * sizeof(GnTotal));
  if (!request) {
    gn_call_refuse(call, SUN_ERR_MALLOC_FAIL, "no host memory for a request");
    return NULL;
  }
  request->context = gn_context_retain(call->dispatch.context);
  request->sunctx = gn_sunctx_of(call->operands);
  request->scope = gn_scope_of(call, kind);
  request->count = count;
  request->totals = (GnTotal*)(request->batches + batches);
  return request;
}

static GnStatus submit_batches(const GnCall* call, GnomonRequest request) {
  GnStatus status = gn_ok();
  for (size_t first = 0; first < request->count && !gn_failed(status); first += GN_MAX_RESULTS) {
    GnFuture* batch = &request->batches[first / GN_MAX_RESULTS];
    batch->totals = request->totals + first;
    status = gn_submit_batch(call, request->scope, first, batch);
    if (!gn_failed(status)) status = gn_future_detach(request->context->backend, batch);
  }
  return status;
}

static void check_arguments(GnCall* call, GnomonReduction kind, const GnomonRequest* request) {
  if (!gn_is_kind(kind))
    gn_call_refuse(call, SUN_ERR_ARG_OUTOFRANGE, "reduction %d is unknown", (int)kind);
  else if (gn_reduce_has_output(gn_op_of(kind)) && call->operands->z.form == GN_ABSENT)
    gn_call_refuse(call, SUN_ERR_ARG_OUTOFRANGE,
                   "reduction %d is a test, and those come one at a time", (int)kind);
  else if (!request)
    gn_call_refuse(call, SUN_ERR_ARG_CORRUPT, "the output is NULL");
}

SUNErrCode gn_request_call(const char* function, GnReduceOperation operation,
                           GnomonRequest* request) {
  if (request) *request = NULL;
  GnCall call GN_ENDED_ON_EXCEPTION;
  const bool has_work = gn_call_begin(&call, function, GN_CALL_REQUEST, &operation.operands);
  check_arguments(&call, operation.kind, request);
  GnomonRequest made GN_CLEANUP(destroy) =
      gn_error_norm_allows(&call, operation.kind) ? new_request(&call, operation.kind) : NULL;
  if (made && has_work && gn_call_may_wait(&call)) call.status = submit_batches(&call, made);
  const SUNErrCode code = gn_call_end(&call);
  if (request && code == SUN_SUCCESS) {
    *request = made;
    made = NULL;
  }
  return code;
}

SUNErrCode Gnomon_BeginReduction(GnomonReduction kind, N_Vector first, N_Vector second,
                                 N_Vector third, GnomonRequest* request) {
  GnReduceOperation operation = gn_single_reduction(kind, first, second, third);
  operation.operands.mpi_refusal = "is an MPI vector: call Gnomon_BeginMPIReduction";
  return gn_request_call(__func__, operation, request);
}

SUNErrCode Gnomon_BeginReductions(GnomonReduction kind, int count, N_Vector* X, N_Vector* Y,
                                  N_Vector common, GnomonRequest* request) {
  GnReduceOperation operation = gn_many_reductions(kind, count, X, Y, common);
  operation.operands.mpi_refusal = "is an MPI vector: call Gnomon_BeginMPIReductions";
  return gn_request_call(__func__, operation, request);
}

// ---- Ending

static SUNErrCode check(const char* function, const GnomonRequest* request, const void* output,
                        GnReal* results) {
  const bool exists = request && *request;
  return gn_check_request(exists ? (*request)->sunctx : NULL, function, exists, output, results);
}

// Either output may be NULL.
static SUNErrCode end(const char* function, GnomonRequest* request, GnReal* results,
                      GnomonPartial* partials) {
  GnomonRequest ended GN_CLEANUP(destroy) = *request;
  *request = NULL;
  gn_trace_begin(function);
  (void)collect_on_device(ended, true);
  gn_trace_end();
  const SUNErrCode code = ended->status.code;
  for (size_t j = 0; j < ended->count; j++) {
    const GnomonPartial partial = code == SUN_SUCCESS
                                      ? gn_make_partial(ended->scope, &ended->totals[j])
                                      : (GnomonPartial){.failure = code};
    if (partials) partials[j] = partial;
    if (results) results[j] = Gnomon_FinishPartial(partial);
  }
  return gn_report_status(ended->sunctx, function, ended->status);
}

SUNErrCode Gnomon_WaitRequest(GnomonRequest* request, sunrealtype* results) {
  const SUNErrCode code = check(__func__, request, results, results);
  return code != SUN_SUCCESS ? code : end(__func__, request, results, NULL);
}

SUNErrCode Gnomon_WaitForPartials(GnomonRequest* request, GnomonPartial* partials) {
  const SUNErrCode code = check(__func__, request, partials, NULL);
  if (code == SUN_SUCCESS) return end(__func__, request, NULL, partials);
  if (partials) *partials = (GnomonPartial){.failure = code};
  return code;
}

SUNErrCode Gnomon_TestRequest(GnomonRequest* request, sunbooleantype* done, sunrealtype* results) {
  if (done) *done = SUNTRUE;  // or a loop that polls would never end
  const SUNErrCode code = check(__func__, request, done, results);
  if (code != SUN_SUCCESS) return code;
  *done = collect_on_device(*request, false);
  return *done && results ? end(__func__, request, results, NULL) : SUN_SUCCESS;
}

SUNErrCode Gnomon_AbandonRequest(GnomonRequest* request) {
  return request && *request ? end(__func__, request, NULL, NULL) : SUN_SUCCESS;
}
