#include "nvector/mpi/exchange.h"

#include <stdlib.h>

#include "nvector/cuda/kinds.h"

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

// An unknown kind is for the local call to refuse.
static SUNErrCode begin_locally(GnDescent* d, const GnOperands* o, GnomonRequest* request) {
  const GnReduceOp op = gn_is_kind(o->kind) ? gn_op_of(o->kind) : GN_MIN;
  if (o->single) {
    const int count =
        1 + gn_reduce_reads_y(op) + gn_reduce_reads_common(op) + gn_reduce_has_output(op);
    N_Vector local[3] = {NULL};
    for (int k = 0; k < count; k++) local[k] = gn_local(d, o->arguments[k]);
    return gn_may_call(d) ? Gnomon_BeginReduction(o->kind, local[0], local[1], local[2], request)
                          : SUN_SUCCESS;
  }
  N_Vector* x = gn_locals(d, o->x, o->count);
  N_Vector* y = gn_reduce_reads_y(op) ? gn_locals(d, o->y, o->count) : NULL;
  N_Vector common = gn_reduce_reads_common(op) ? gn_local(d, o->common) : NULL;
  return gn_may_call(d) ? Gnomon_BeginReductions(o->kind, o->count, x, y, common, request)
                        : SUN_SUCCESS;
}

SUNErrCode gn_exchange_begin(GnExchange* exchange, const char* function,
                             const GnOperands* operands) {
  GnDescent descent;
  GnomonRequest local = NULL;
  gn_descend(&descent, function);
  SUNErrCode code = gn_ascend(&descent, begin_locally(&descent, operands, &local));
  if (descent.team) code = gn_exchange_open(exchange, function, descent.team, operands->count);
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
