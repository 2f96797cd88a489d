#include "nvector/mpi/allreduce.h"

#include <stdlib.h>

SUNErrCode gn_allreduce_open(GnAllreduce* allreduce, const char* function, GnCommContext* context,
                             int count) {
  if (count < 1)
    return gn_report(context->sunctx, function, SUN_ERR_ARG_OUTOFRANGE,
                     "a count must be at least 1");
  GnomonPartial* partials =
      count <= GN_SHORT_LIST ? allreduce->room : malloc((size_t)count * sizeof *partials);
  if (!partials)
    return gn_report(context->sunctx, function, SUN_ERR_MALLOC_FAIL,
                     "no host memory for the partials");
  allreduce->collective = (GnPendingCollective){
      .context = gn_comm_retain(context), .count = count, .partials = partials};
  return SUN_SUCCESS;
}

void gn_allreduce_close(GnAllreduce* allreduce) {
  GnPendingCollective* collective = &allreduce->collective;
  if (!collective->context) return;
  (void)Gnomon_AbandonRequest(&collective->local);
  if (collective->partials != allreduce->room) free(collective->partials);
  // Freeing the communicator is collective, so this rank may be about to block.
  if (collective->context->references == 1) gn_send_held_collectives();
  gn_comm_release(collective->context);
  collective->context = NULL;
}

SUNErrCode gn_allreduce_begin(GnAllreduce* allreduce, const char* function,
                              GnReduceOperation operation) {
  operation.operands.unwrap = gn_unwrap;
  GnomonRequest local = NULL;
  const SUNErrCode outcome = gn_request_call(function, operation, &local);
  GnCommContext* context = gn_record_outcome(&operation.operands, outcome, true);
  if (!context || operation.operands.rows < 1) return outcome;
  const SUNErrCode code = gn_allreduce_open(allreduce, function, context, operation.operands.rows);
  if (code == SUN_SUCCESS)
    allreduce->collective.local = local;
  else
    (void)Gnomon_AbandonRequest(&local);
  return code;
}

SUNErrCode gn_allreduce_finish(const GnAllreduce* allreduce, const char* function,
                               GnReal* results) {
  const GnPendingCollective* collective = &allreduce->collective;
  SUNErrCode code = SUN_SUCCESS;
  for (int j = 0; j < collective->count; j++) {
    if (code == SUN_SUCCESS) code = collective->partials[j].failure;
    if (results) results[j] = Gnomon_FinishPartial(collective->partials[j]);
  }
  if (code == SUN_SUCCESS) return code;
  gn_comm_fail(collective->context, code);
  return gn_report(collective->context->sunctx, function, code, "the values cannot be trusted: %s",
                   code == SUN_ERR_ARG_INCOMPATIBLE
                       ? "a rank had incompatible operands, or the ranks differ in their "
                         "reduction, their kind of sums or their error norm"
                       : "an operation failed on at least one rank, which has reported it");
}

SUNErrCode gn_allreduce_now(GnAllreduce* allreduce, const char* function, GnReal* results) {
  gn_collective_run(&allreduce->collective);
  return gn_allreduce_finish(allreduce, function, results);
}

SUNErrCode gn_allreduce_partial(const char* function, const GnOperands* operands,
                                GnomonPartial* partial) {
  GN_ALLREDUCE(allreduce);
  GnCommContext* context = gn_record_outcome(operands, partial->failure, true);
  SUNErrCode code = gn_allreduce_open(&allreduce, function, context, 1);
  if (code != SUN_SUCCESS) return code;
  allreduce.collective.partials[0] = *partial;
  code = gn_allreduce_now(&allreduce, function, NULL);
  *partial = allreduce.collective.partials[0];
  return code;
}
