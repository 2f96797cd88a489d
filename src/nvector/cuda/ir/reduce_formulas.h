// The formulas of the reductions, for every executor.
//
// A reduction reads up to three values per element: x, y, and `common`, from the one vector that
// all results of a many-result call share. The two tests count as reductions: they give 1 if any
// element fails, and also write an output.
#pragma once

#include "nvector/cuda/ir/map_formulas.h"

#define GN_FOR_EACH_REDUCE_OP(X) \
  X(GN_DOT)                      \
  X(GN_ABS_SUM)                  \
  X(GN_WEIGHTED_SQUARES)         \
  X(GN_MASKED_SQUARES)           \
  X(GN_MAX_ABS)                  \
  X(GN_MIN)                      \
  X(GN_MIN_QUOTIENT)             \
  X(GN_INVERSE_TEST)             \
  X(GN_CONSTRAINT_TEST)

typedef enum { GN_FOR_EACH_REDUCE_OP(GN_ENUMERATOR) } GnReduceOp;

GN_TRAIT bool gn_reduce_reads_y(GnReduceOp op) {
  return op == GN_WEIGHTED_SQUARES || op == GN_MASKED_SQUARES || op == GN_MIN_QUOTIENT ||
         op == GN_CONSTRAINT_TEST;
}
GN_TRAIT bool gn_reduce_reads_common(GnReduceOp op) {
  return op == GN_DOT || op == GN_MASKED_SQUARES;
}
GN_TRAIT bool gn_reduce_has_output(GnReduceOp op) {
  return op == GN_INVERSE_TEST || op == GN_CONSTRAINT_TEST;
}
GN_TRAIT bool gn_reduce_is_sum(GnReduceOp op) {
  return op == GN_DOT || op == GN_ABS_SUM || op == GN_WEIGHTED_SQUARES || op == GN_MASKED_SQUARES;
}
GN_TRAIT bool gn_reduce_is_min(GnReduceOp op) { return op == GN_MIN || op == GN_MIN_QUOTIENT; }

// One reduction that stands for all with the same identity and the same way to combine.
GN_TRAIT GnReduceOp gn_combiner(GnReduceOp op) {
  if (gn_reduce_is_min(op)) return op;
  return gn_reduce_is_sum(op) ? GN_ABS_SUM : GN_MAX_ABS;
}

// Where every accumulator starts.
GN_INLINE GnReal gn_identity(GnReduceOp op) {
  if (op == GN_MIN) return (GnReal)INFINITY;
  return op == GN_MIN_QUOTIENT ? SUN_BIG_REAL : 0;
}

// The result for a vector of length 0.
GN_INLINE GnReal gn_empty_result(GnReduceOp op) { return gn_reduce_is_min(op) ? SUN_BIG_REAL : 0; }

// Joins two partial results. Unlike fmin and fmax, it keeps a NaN from either side.
GN_INLINE GnReal gn_combine(GnReduceOp op, GnReal left, GnReal right) {
  if (gn_reduce_is_sum(op)) return left + right;
  const bool right_wins = gn_reduce_is_min(op) ? right < left : right > left;
  const GnReal winner = right_wins ? right : left;
  return right != right ? right : winner;
}

// A divisor for lanes whose quotient is thrown away, so that they raise no exception.
GN_INLINE GnReal gn_nonzero(GnReal x) { return x == 0 ? 1 : x; }

GN_INLINE GnReal gn_add_square(GnReal sum, GnReal x) { return GN_MATH(fma)(x, x, sum); }

// 1 if x breaks constraint c, else 0.
GN_INLINE GnReal gn_violation(GnReal c, GnReal x) {
  const GnReal kind = GN_MATH(fabs)(c);
  const GnReal toward = c < 0 ? -x : x;  // x * c could underflow to 0, or be NaN
  const GnReal strict = toward <= 0 ? 1 : 0;
  const GnReal weak = toward < 0 ? 1 : 0;
  const GnReal unless_strict = kind > SUN_RCONST(0.5) ? weak : 0;
  return kind > SUN_RCONST(1.5) ? strict : unless_strict;
}

// Takes one element into a partial result.
GN_INLINE GnReal gn_accumulate(GnReduceOp op, GnReal partial, GnReal x, GnReal y, GnReal common) {
  switch (op) {
  case GN_DOT: return GN_MATH(fma)(x, common, partial);
  case GN_ABS_SUM:
  case GN_MAX_ABS: return gn_combine(op, partial, GN_MATH(fabs)(x));
  case GN_WEIGHTED_SQUARES: return gn_add_square(partial, x * y);
  case GN_MASKED_SQUARES: return common > 0 ? gn_add_square(partial, x * y) : partial;
  case GN_MIN: return gn_combine(op, partial, x);
  case GN_MIN_QUOTIENT: return y != 0 ? gn_combine(op, partial, x / gn_nonzero(y)) : partial;
  case GN_INVERSE_TEST: return x == 0 ? 1 : partial;
  case GN_CONSTRAINT_TEST: return gn_violation(x, y) != 0 ? 1 : partial;
  }
  __builtin_unreachable();
}

// Whether an element has an output, and its value.
GN_INLINE bool gn_writes_output(GnReduceOp op, GnReal x) {
  return op == GN_INVERSE_TEST ? x != 0 : gn_reduce_has_output(op);
}
GN_INLINE GnReal gn_output(GnReduceOp op, GnReal x, GnReal y) {
  return op == GN_INVERSE_TEST ? gn_map(GN_INVERSE, 0, gn_nonzero(x), 0, 0) : gn_violation(x, y);
}
