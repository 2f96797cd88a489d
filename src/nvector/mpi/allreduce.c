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
  allreduce->function = function;
  allreduce->context = gn_comm_retain(context);
  allreduce->collective = (GnPendingCollective){.count = count, .partials = partials};
  return SUN_SUCCESS;
}

void gn_allreduce_close(GnAllreduce* allreduce) {
  if (allreduce->collective.partials != allreduce->room) free(allreduce->collective.partials);
  gn_comm_release(allreduce->context);
}

SUNErrCode gn_allreduce_begin(GnAllreduce* allreduce, const char* function,
                              GnReduceOperation operation) {
  operation.operands.unwrap = gn_unwrap;
  GnomonRequest local = NULL;
  SUNErrCode code = gn_request_call(function, operation, &local);
  GnCommContext* context = gn_comm_context_of_operands(&operation.operands);
  if (!context) return code;
  gn_comm_fail_locally(context, code);
  code = gn_allreduce_open(allreduce, function, context, operation.operands.rows);
  if (code == SUN_SUCCESS)
    allreduce->collective.local = local;
  else
    (void)Gnomon_AbandonRequest(&local);
  return code;
}

SUNErrCode gn_allreduce_end(GnAllreduce* allreduce, GnReal* results) {
  GnCommContext* context = allreduce->context;
  const GnPendingCollective* collective = &allreduce->collective;
  gn_comm_wait(context, &allreduce->collective);
  SUNErrCode code = SUN_SUCCESS;
  for (int j = 0; j < collective->count; j++) {
    if (code == SUN_SUCCESS) code = collective->partials[j].failure;
    if (results) results[j] = Gnomon_FinishPartial(collective->partials[j]);
  }
  if (code != SUN_SUCCESS) {
    gn_comm_fail(context, code);
    gn_report(
        context->sunctx, allreduce->function, code, "the values cannot be trusted: %s",
        code == SUN_ERR_ARG_INCOMPATIBLE
            ? "a rank had incompatible operands, or the ranks differ in their reduction or in "
              "their kind of sums"
            : "an operation failed on at least one rank, which has reported it");
  }
  gn_allreduce_close(allreduce);
  return code;
}

SUNErrCode gn_allreduce_now(GnAllreduce* allreduce, GnReal* results) {
  gn_comm_post(allreduce->context, &allreduce->collective);
  return gn_allreduce_end(allreduce, results);
}
