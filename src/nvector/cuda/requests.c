// Non-blocking reductions. A request is a member of its first operand's family, which keeps the
// workspace pool alive once the vectors are gone.
#include <stdlib.h>

#include "common/trace.h"
#include "nvector/cuda/partials.h"
#include "nvector/cuda/reduce.h"

struct GnomonRequest_ {
  GnFamily* family;  // NULL if nothing was begun
  SUNContext sunctx;
  GnStatus status;
  size_t count;
  GnBegun begun;
};

static size_t batches_for(size_t count) { return gn_divide_up(count, GN_MAX_RESULTS); }

// Whether every batch has arrived or failed. A failure lands in request->status, and marks.
static bool collect(GnomonRequest request, bool wait) {
  bool done = true;
  for (size_t b = 0; b < batches_for(request->count); b++) {
    GnPending* batch = &request->begun.batches[b];
    const GnStatus status = gn_pending_collect(batch, wait);
    done = done && gn_pending_is_done(batch);
    if (!gn_failed(status)) continue;
    gn_family_mark(request->family, status.code);
    request->status = status;
  }
  return done;
}

// A failure to switch shows in the calls that follow.
static int enter_device(GnomonRequest request) {
  int previous = GN_ONLY_DEVICE;
  if (request->family) (void)gn_enter_device(request->family->device, &previous);
  return previous;
}

// Waits, and gives up the family.
static void settle(GnomonRequest request) {
  const int previous = enter_device(request);
  (void)collect(request, true);
  gn_family_leave(request->family, NULL);  // the vectors' stream may be gone
  gn_leave_device(previous);
}

// ---- Beginning

static SUNErrCode begin(const char* function, const GnQuery* query, N_Vector any,
                        GnomonRequest* request) {
  SUNContext sunctx = any ? any->sunctx : NULL;
  if (!request) return gn_report(sunctx, function, SUN_ERR_ARG_CORRUPT, "the output is NULL");
  const size_t batches = batches_for(query->count);
  GnomonRequest made =
      calloc(1, sizeof *made + batches * sizeof(GnPending) + query->count * sizeof(GnTotal));
  if (!made)
    return gn_report(sunctx, function, SUN_ERR_MALLOC_FAIL, "no host memory for a request");
  made->count = query->count;
  made->begun.batches = (GnPending*)(made + 1);
  made->begun.totals = (GnTotal*)(made->begun.batches + batches);

  const SUNErrCode code = gn_begin_reduce(function, query, &made->begun);
  if (made->begun.lead) {
    made->family = gn_family_join(gn_family(made->begun.lead));
    made->sunctx = made->begun.lead->sunctx;
  }
  if (code == SUN_SUCCESS) {
    *request = made;
  } else {
    settle(made);
    free(made);
  }
  return code;
}

static SUNErrCode refuse_kind(const char* function, N_Vector any, GnomonReduction kind) {
  return gn_report(any ? any->sunctx : NULL, function, SUN_ERR_ARG_OUTOFRANGE, "reduction %d is %s",
                   (int)kind,
                   gn_is_kind(kind) ? "a test, and those come one at a time" : "unknown");
}

SUNErrCode Gnomon_BeginReduction(GnomonReduction kind, N_Vector first, N_Vector second,
                                 N_Vector third, GnomonRequest* request) {
  if (request) *request = NULL;
  if (!gn_is_kind(kind)) return refuse_kind(__func__, first, kind);
  const N_Vector arguments[] = {first, second, third};
  const GnQuery query = gn_query_of(kind, arguments);
  return begin(__func__, &query, first, request);
}

SUNErrCode Gnomon_BeginReductions(GnomonReduction kind, int count, N_Vector* X, N_Vector* Y,
                                  N_Vector common, GnomonRequest* request) {
  if (request) *request = NULL;
  if (!gn_is_kind(kind) || gn_reduce_has_output(gn_op_of(kind)))
    return refuse_kind(__func__, gn_first_of(X), kind);
  GnQuery query = {.kind = kind, .x = X, .y = Y, .common = common};
  const SUNErrCode code = gn_check_query(__func__, &query, count, request);
  return code != SUN_SUCCESS ? code : begin(__func__, &query, X[0], request);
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
  GnomonRequest ended = *request;
  *request = NULL;
  gn_trace_begin(function);
  settle(ended);
  gn_trace_end();
  const SUNErrCode code = gn_report_status(ended->sunctx, function, ended->status);
  for (size_t j = 0; j < ended->count; j++) {
    const GnomonPartial partial = code == SUN_SUCCESS
                                      ? gn_make_partial(ended->begun.scope, &ended->begun.totals[j])
                                      : (GnomonPartial){.failure = code};
    if (partials) partials[j] = partial;
    if (results) results[j] = Gnomon_FinishPartial(partial);
  }
  free(ended);
  return code;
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
  const int previous = enter_device(*request);
  *done = collect(*request, false);
  gn_leave_device(previous);
  return *done && results ? end(__func__, request, results, NULL) : SUN_SUCCESS;
}

SUNErrCode Gnomon_AbandonRequest(GnomonRequest* request) {
  return request && *request ? end(__func__, request, NULL, NULL) : SUN_SUCCESS;
}
