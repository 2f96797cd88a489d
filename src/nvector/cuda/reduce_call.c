#include "nvector/cuda/reduce_call.h"

#include "nvector/cuda/context/queue.h"
#include "nvector/cuda/vector.h"

GnScope gn_scope_of(const GnCall* call, GnomonReduction kind) {
  GnScope scope = {kind, .max_norm = gn_is_error_norm(kind) && gn_has_max_norm(call->first),
                   .length = call->length};
  scope.binned = call->dispatch.binned && gn_reduce_is_sum(gn_scope_traits(scope).op);
  return scope;
}

static size_t batch_size(const GnCall* call, size_t first) {
  return gn_min_size(GN_MAX_RESULTS, (size_t)call->operands->rows - first);
}

GnStatus gn_submit_batch(const GnCall* call, GnScope scope, size_t first, GnFuture* future) {
  const GnReduceOp op = gn_scope_traits(scope).op;
  // A GnReduction keeps the vector that all results share apart from the others, so that a backend
  // can read it once.
  const bool common_comes_first = gn_reduce_traits(op).common == GN_COMMON_FACTOR;
  const GnOperands* o = call->operands;
  GnReduction reduction;  // its long lists are set only as far as they are used
  reduction.op = op;
  reduction.binned = scope.binned;
  reduction.length = call->length;
  reduction.count = batch_size(call, first);
  reduction.common = gn_call_array(call, common_comes_first ? &o->x : &o->mask, 0, 0);
  reduction.z = gn_call_array(call, &o->z, 0, 0);
  for (size_t j = 0; j < reduction.count; j++) {
    reduction.x[j] = gn_call_array(call, common_comes_first ? &o->y : &o->x, first + j, 0);
    reduction.y[j] = gn_reduce_reads_y(op) ? gn_call_array(call, &o->y, first + j, 0) : NULL;
  }
  future->managed = call->dispatch.managed;

  const GnContext* context = call->dispatch.context;
  GnStatus status =
      context->backend->reserve(context->backend_state, &reduction, &call->dispatch.launch, future);
  if (gn_failed(status)) return status;
  status = gn_submit(&call->dispatch, &(GnWork){call->length, .reduction = &reduction}, future);
  if (gn_failed(status)) context->backend->cancel(future);
  return status;
}

GnStatus gn_compute_results(const GnCall* call, GnScope scope, GnReal* results) {
  for (size_t first = 0; first < (size_t)call->operands->rows; first += GN_MAX_RESULTS) {
    GnTotal totals[GN_MAX_RESULTS];
    GnFuture future = {.totals = totals};
    GnStatus status = gn_submit_batch(call, scope, first, &future);
    if (!gn_failed(status)) status = gn_future_wait(call->dispatch.context->backend, &future, true);
    if (gn_failed(status)) return status;
    for (size_t j = 0; j < batch_size(call, first); j++)
      results[first + j] = gn_finish(scope, &totals[j]);
  }
  return gn_ok();
}

SUNErrCode gn_reduce_call(const char* function, GnReduceOperation operation, GnReal* results) {
  operation.operands.lacks_array = !results;
  GnCall call GN_ENDED_ON_EXCEPTION;
  const bool has_work = gn_call_begin(&call, function, GN_CALL_REDUCTION, &operation.operands);
  if (gn_error_norm_allows(&call, operation.kind) && has_work && gn_call_may_wait(&call))
    call.status = gn_compute_results(&call, gn_scope_of(&call, operation.kind), results);

  if (results && call.first && (gn_failed(call.status) || call.length == 0)) {
    const GnTotal unread = {0};
    const GnReal value = gn_failed(call.status)
                             ? (GnReal)NAN
                             : gn_finish(gn_scope_of(&call, operation.kind), &unread);
    for (int j = 0; j < operation.operands.rows; j++) results[j] = value;
  }
  return gn_call_end(&call);
}
