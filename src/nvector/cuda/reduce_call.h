// Calls that reduce vectors to numbers, blocking or as requests.
#pragma once

#include "nvector/cuda/call.h"
#include "nvector/cuda/finish.h"
#include "nvector/cuda/ir/backend.h"

// One result for each row of the operands.
typedef struct {
  GnomonReduction kind;
  GnOperands operands;
} GnReduceOperation;

// Bad operands leave the results untouched. Any other failure makes them NaN.
SUNErrCode gn_reduce_call(const char* function, GnReduceOperation operation, GnReal* results)
    GN_INTERNAL_EXPORT(gn_reduce_call);

// Starts the reduction without waiting for it. *request is NULL after a failure.
SUNErrCode gn_request_call(const char* function, GnReduceOperation operation,
                           GnomonRequest* request) GN_INTERNAL_EXPORT(gn_request_call);

// ---- Descriptions. A kind that does not exist gets one operand, and the call then refuses it.

// One result, from the arguments of the kind's N_V function in their order.
static inline GnReduceOperation gn_single_reduction(GnomonReduction kind, N_Vector first,
                                                    N_Vector second, N_Vector third) {
  GnReduceOperation operation = {kind, {1, 1, .x = gn_one(first)}};
  if (!gn_is_kind(kind)) return operation;
  const GnReduceOp op = gn_op_of(kind);
  const GnCommonRole role = gn_reduce_traits(op).common;
  const bool has_second_input = gn_reduce_reads_y(op) || role == GN_COMMON_FACTOR;
  const GnOperand last = gn_one(has_second_input ? third : second);
  operation.operands.y = gn_only_if(has_second_input, gn_one(second));
  operation.operands.mask = gn_only_if(role == GN_COMMON_MASK, last);
  operation.operands.z = gn_only_if(gn_reduce_has_output(op), last);
  return operation;
}

// `count` results, from the arguments of Gnomon_BeginReductions.
static inline GnReduceOperation gn_many_reductions(GnomonReduction kind, int count,
                                                   const N_Vector* X, const N_Vector* Y,
                                                   N_Vector common) {
  GnReduceOperation operation = {kind, {count, 1, .x = gn_list(X)}};
  if (!gn_is_kind(kind)) return operation;
  const GnReduceOp op = gn_op_of(kind);
  const GnCommonRole role = gn_reduce_traits(op).common;
  operation.operands.y = gn_only_if(gn_reduce_reads_y(op), gn_list(Y));
  operation.operands.mask = gn_only_if(role == GN_COMMON_MASK, gn_one(common));
  if (role == GN_COMMON_FACTOR) {
    operation.operands.x = gn_one(common);
    operation.operands.y = gn_list(X);
  }
  return operation;
}

// ---- What all calls that reduce share

// Whether the kind follows Gnomon_SetErrorNorm.
static inline bool gn_is_error_norm(GnomonReduction kind) {
  return kind == GNOMON_WRMS_NORM || kind == GNOMON_WRMS_NORM_MASK;
}

// For a call that has begun, even with nothing to do. Refuses a reduction that would be misused
// under the first input's error norm. Returns false if the call has failed, now or earlier.
bool gn_error_norm_allows(GnCall* call, GnomonReduction kind);

GnScope gn_scope_of(const GnCall* call, GnomonReduction kind);

// Submits the results from `first` on, up to GN_MAX_RESULTS of them.
GnStatus gn_submit_batch(const GnCall* call, GnScope scope, size_t first, GnFuture* future);

// Submits all the results, and waits for them.
GnStatus gn_compute_results(const GnCall* call, GnScope scope, GnReal* results);
