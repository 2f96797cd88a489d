#include "ops/reduce.h"

#include "ops/submit.h"

// Describes result j as the next of `reduction`, visiting the operands in the order of the public
// arguments: a dot product's common vector comes first, and a mask last.
static void add_result(GnCall* call, const GnReduceRequest* request, size_t j,
                       GnReduction* reduction) {
  const GnReduceOp op = request->op;
  const size_t k = reduction->count++;
  call->entry++;
  if (op == GN_DOT) reduction->common = gn_call_operand(call, request->common, GN_FIRST_INPUT);
  reduction->x[k] =
      gn_call_operand(call, request->x[j], op == GN_DOT ? GN_SECOND_INPUT : GN_FIRST_INPUT);
  reduction->y[k] =
      gn_reduce_reads_y(op) ? gn_call_operand(call, request->y[j], GN_SECOND_INPUT) : NULL;
  if (op == GN_MASKED_SQUARES) reduction->common = gn_call_operand(call, request->common, GN_MASK);
  if (gn_reduce_has_output(op)) {
    reduction->z = gn_call_operand(call, request->z, GN_OUTPUT);
    gn_call_check_overlap(call, reduction->z, reduction->x[k]);
    gn_call_check_overlap(call, reduction->z, reduction->y[k]);
  }
}

SUNErrCode gn_reduce(const char* function, const GnReduceRequest* request, GnReal* results) {
  GnCall call = gn_call(function, GN_REDUCTION_POLICY);
  GnReduction reduction = {.op = request->op};
  while (gn_call_next_pass(&call)) {
    reduction.length = call.length;
    for (size_t first = 0; first < request->count; first += reduction.count) {
      const size_t end = gn_min_size(first + GN_MAX_RESULTS, request->count);
      reduction.count = 0;
      for (size_t j = first; j < end; j++) add_result(&call, request, j, &reduction);
      if (gn_call_is_running(&call)) gn_submit_reduction(&call, &reduction, results + first);
    }
  }

  for (size_t j = 0; j < request->count && !call.refused; j++) {
    if (gn_failed(call.status))
      results[j] = (GnReal)NAN;
    else if (call.length == 0)
      results[j] = gn_empty_result(request->op);
    else if (request->finish)
      results[j] = request->finish(results[j], call.length);
  }
  return call.status.code;
}
