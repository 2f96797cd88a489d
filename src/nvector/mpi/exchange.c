#include "nvector/mpi/exchange.h"

#include <stdlib.h>

SUNErrCode gn_exchange_open(GnExchange* exchange, const char* function, GnTeam* team, int count) {
  if (count < 1)
    return gn_report(team->sunctx, function, SUN_ERR_ARG_OUTOFRANGE, "a count must be at least 1");
  GnomonPartial* partials =
      count <= GN_SHORT_LIST ? exchange->room : malloc((size_t)count * sizeof *partials);
  if (!partials)
    return gn_report(team->sunctx, function, SUN_ERR_MALLOC_FAIL, "no host memory for the message");
  exchange->function = function;
  exchange->team = gn_team_join(team);
  exchange->message = (GnMessage){.count = count, .partials = partials};
  return SUN_SUCCESS;
}

void gn_exchange_close(GnExchange* exchange) {
  if (exchange->message.partials != exchange->room) free(exchange->message.partials);
  gn_team_leave(exchange->team);
}

SUNErrCode gn_exchange_begin(GnExchange* exchange, const char* function,
                             GnReduceOperation operation) {
  operation.operands.unwrap = gn_unwrap;
  GnomonRequest local = NULL;
  SUNErrCode code = gn_request_call(function, operation, &local);
  GnTeam* team = gn_team_of_operands(&operation.operands);
  if (!team) return code;
  gn_team_fail_locally(team, code);
  code = gn_exchange_open(exchange, function, team, operation.operands.rows);
  if (code == SUN_SUCCESS)
    exchange->message.local = local;
  else
    (void)Gnomon_AbandonRequest(&local);
  return code;
}

SUNErrCode gn_exchange_end(GnExchange* exchange, GnReal* results) {
  GnTeam* team = exchange->team;
  const GnMessage* message = &exchange->message;
  gn_team_wait(team, &exchange->message);
  SUNErrCode code = SUN_SUCCESS;
  for (int j = 0; j < message->count; j++) {
    if (code == SUN_SUCCESS) code = message->partials[j].failure;
    if (results) results[j] = Gnomon_FinishPartial(message->partials[j]);
  }
  if (code != SUN_SUCCESS) {
    gn_team_fail(team, code);
    gn_report(
        team->sunctx, exchange->function, code, "the values cannot be trusted: %s",
        code == SUN_ERR_ARG_INCOMPATIBLE
            ? "a rank had incompatible operands, or the ranks differ in their reduction or in "
              "their kind of sums"
            : "an operation failed on at least one rank, which has reported it");
  }
  gn_exchange_close(exchange);
  return code;
}

SUNErrCode gn_exchange_now(GnExchange* exchange, GnReal* results) {
  gn_team_post(exchange->team, &exchange->message);
  return gn_exchange_end(exchange, results);
}
