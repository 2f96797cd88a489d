// Non-blocking reductions over all ranks.
#include <stdlib.h>

#include "nvector/mpi/exchange.h"

struct GnomonMPIRequest_ {
  GnExchange exchange;
};

static SUNErrCode begin(const char* function, GnReduceOperation operation,
                        GnomonMPIRequest* request) {
  GnomonMPIRequest made = request ? malloc(sizeof *made) : NULL;
  GnExchange stand_in;
  GnExchange* exchange = made ? &made->exchange : &stand_in;
  const SUNErrCode code = gn_exchange_begin(exchange, function, operation);
  if (request) *request = code == SUN_SUCCESS ? made : NULL;
  if (code != SUN_SUCCESS) {
    free(made);
    return code;
  }

  GnTeam* team = exchange->team;
  if (!made) {  // the other ranks have begun, and must hear of it
    gn_team_fail(team, gn_report_status(
                           team->sunctx, function,
                           request ? gn_failure(SUN_ERR_MALLOC_FAIL, "no host memory for a request")
                                   : gn_failure(SUN_ERR_ARG_CORRUPT, "the output is NULL")));
    return gn_exchange_now(exchange, NULL);
  }
  gn_team_post(team, &exchange->message);
  gn_team_advance(team);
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
  return gn_check_request(exists ? (*request)->exchange.team->sunctx : NULL, function, exists,
                          output, results);
}

static SUNErrCode end(const char* function, GnomonMPIRequest* request, GnReal* results) {
  (*request)->exchange.function = function;
  const SUNErrCode code = gn_exchange_end(&(*request)->exchange, results);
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
  gn_team_advance((*request)->exchange.team);
  *done = (*request)->exchange.message.stage == GN_MESSAGE_DONE;
  return *done && results ? end(__func__, request, results) : SUN_SUCCESS;
}

SUNErrCode Gnomon_AbandonMPIRequest(GnomonMPIRequest* request) {
  return request && *request ? end(__func__, request, NULL) : SUN_SUCCESS;
}
