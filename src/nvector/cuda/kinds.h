// The public kinds of reduction: the formula that each runs, and what becomes of its total.
#pragma once

#include <gnomon/requests.h>

#include "nvector/cuda/ir/record.h"

static inline bool gn_is_kind(GnomonReduction kind) { return (unsigned)kind <= GNOMON_CONSTR_MASK; }

GN_INLINE GnReduceOp gn_op_of(GnomonReduction kind) {
  switch (kind) {
  case GNOMON_DOT_PROD: return GN_DOT;
  case GNOMON_MAX_NORM: return GN_MAX_ABS;
  case GNOMON_MIN: return GN_MIN;
  case GNOMON_L1_NORM: return GN_ABS_SUM;
  case GNOMON_WL2_NORM:
  case GNOMON_WRMS_NORM:
  case GNOMON_WSQR_SUM: return GN_WEIGHTED_SQUARES;
  case GNOMON_WRMS_NORM_MASK:
  case GNOMON_WSQR_SUM_MASK: return GN_MASKED_SQUARES;
  case GNOMON_MIN_QUOTIENT: return GN_MIN_QUOTIENT;
  case GNOMON_INV_TEST: return GN_INVERSE_TEST;
  case GNOMON_CONSTR_MASK: return GN_CONSTRAINT_TEST;
  }
  __builtin_unreachable();
}

// What a total is a total of.
typedef struct {
  GnomonReduction kind;
  bool binned;
  size_t length;
} GnScope;

// At length 0 the total is not read.
static inline GnReal gn_finish(GnScope scope, const GnTotal* total) {
  const GnReduceOp op = gn_op_of(scope.kind);
  GnReal value = gn_empty_result(op);
  if (scope.length > 0) value = scope.binned ? gn_round_bins(&total->bins) : total->value;
  if (gn_reduce_has_output(op)) return value == 0 ? 1 : 0;
  const bool is_mean = scope.kind == GNOMON_WRMS_NORM || scope.kind == GNOMON_WRMS_NORM_MASK;
  if (is_mean && scope.length > 0) value /= (GnReal)scope.length;
  return is_mean || scope.kind == GNOMON_WL2_NORM ? GN_MATH(sqrt)(value) : value;
}
