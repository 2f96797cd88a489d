// The reductions, for every backend: the opcodes that backends run, and the public kinds that are
// computed from them.
//
// A reduction reads up to three values for each element: x, y, and `common`, which comes from the
// one vector that all results of a many-result call share. N_VInvTest and N_VConstrMask count as
// reductions: their total is 1 if any element fails the test, and they also write an output vector.
#pragma once

#include <assert.h>
#include <gnomon/requests.h>

#include "nvector/cuda/ir/combiners.h"
#include "nvector/cuda/ir/map_formulas.h"

// ---- Parts of formulas

// A divisor for elements whose quotient is thrown away, so that they raise no exception.
GN_INLINE GnReal gn_nonzero(GnReal x) { return gn_select(x == 0, 1, x); }

GN_INLINE GnReal gn_add_square(GnReal sum, GnReal x) { return GN_MATH(fma)(x, x, sum); }

GN_INLINE GnReal gn_weighted_magnitude(GnReal x, GnReal w) { return GN_MATH(fabs)(x * w); }

// A masked-out element adds 0 * 0, so whatever it holds, it raises no exception.
GN_INLINE GnReal gn_masked(GnReal mask, GnReal x) { return gn_select(mask > 0, x, 0); }

// 1 if x breaks constraint c, else 0.
GN_INLINE GnReal gn_violation(GnReal c, GnReal x) {
  const GnReal kind = GN_MATH(fabs)(c);
  const GnReal toward = gn_select(c < 0, -x, x);  // x * c could underflow to 0, or be NaN
  const GnReal strict = gn_select(toward <= 0, 1, 0);
  const GnReal weak = gn_select(toward < 0, 1, 0);
  const GnReal unless_strict = gn_select(kind > SUN_RCONST(0.5), weak, 0);
  return gn_select(kind > SUN_RCONST(1.5), strict, unless_strict);
}

// ---- Opcodes

// What the common vector is to a reduction. A factor is the first argument of the N_V function, as
// in N_VDotProdMulti. A mask is the last.
typedef enum { GN_NO_COMMON, GN_COMMON_FACTOR, GN_COMMON_MASK } GnCommonRole;

// What a reduction writes to its output vector.
typedef enum {
  GN_NO_OUTPUT,
  GN_WRITES_INVERSE,   // 1 / x, but nothing where x is 0
  GN_WRITES_VIOLATION  // gn_violation(x, y)
} GnOutput;

// X(opcode, inputs, common vector, combiner, output, formula). The formula takes one element's x, y
// and common into `partial`, and must agree with the combiner. All code that depends on the opcode
// is generated from the rows, and a row that lacks a column does not compile.
// clang-format off
#define GN_FOR_EACH_REDUCE_OP(X)                                                                   \
  X(GN_DOT,              GN_READS_X,       GN_COMMON_FACTOR, GN_SUM,            GN_NO_OUTPUT,      \
    GN_MATH(fma)(x, common, partial))                                                              \
  X(GN_ABS_SUM,          GN_READS_X,       GN_NO_COMMON,     GN_SUM,            GN_NO_OUTPUT,      \
    partial + GN_MATH(fabs)(x))                                                                    \
  X(GN_WEIGHTED_SQUARES, GN_READS_X_AND_Y, GN_NO_COMMON,     GN_SUM,            GN_NO_OUTPUT,      \
    gn_add_square(partial, x * y))                                                                 \
  X(GN_MASKED_SQUARES,   GN_READS_X_AND_Y, GN_COMMON_MASK,   GN_SUM,            GN_NO_OUTPUT,      \
    gn_add_square(partial, gn_masked(common, x) * gn_masked(common, y)))                           \
  X(GN_MAX_ABS,          GN_READS_X,       GN_NO_COMMON,     GN_MAXIMUM,        GN_NO_OUTPUT,      \
    gn_larger(partial, GN_MATH(fabs)(x)))                                                          \
  X(GN_WEIGHTED_MAX,     GN_READS_X_AND_Y, GN_NO_COMMON,     GN_MAXIMUM,        GN_NO_OUTPUT,      \
    gn_larger(partial, gn_weighted_magnitude(x, y)))                                               \
  X(GN_MASKED_MAX,       GN_READS_X_AND_Y, GN_COMMON_MASK,   GN_MAXIMUM,        GN_NO_OUTPUT,      \
    gn_larger(partial, gn_weighted_magnitude(gn_masked(common, x), gn_masked(common, y))))         \
  X(GN_MIN,              GN_READS_X,       GN_NO_COMMON,     GN_MINIMUM,        GN_NO_OUTPUT,      \
    gn_smaller(partial, x))                                                                        \
  X(GN_MIN_QUOTIENT,     GN_READS_X_AND_Y, GN_NO_COMMON,     GN_CAPPED_MINIMUM, GN_NO_OUTPUT,      \
    gn_smaller(partial, gn_select(y != 0, x, SUN_BIG_REAL) / gn_nonzero(y)))                       \
  X(GN_INVERSE_TEST,     GN_READS_X,       GN_NO_COMMON,     GN_MAXIMUM,        GN_WRITES_INVERSE, \
    gn_select(x == 0, 1, partial))                                                                 \
  X(GN_CONSTRAINT_TEST,  GN_READS_X_AND_Y, GN_NO_COMMON,     GN_MAXIMUM,      GN_WRITES_VIOLATION, \
    gn_select(gn_violation(x, y) != 0, 1, partial))
// clang-format on

typedef enum { GN_FOR_EACH_REDUCE_OP(GN_ENUMERATOR) } GnReduceOp;

// Refuses the combinations of traits that the library has no code for.
#define GN_CHECK_ROW(name, inputs, common, combiner, output, formula)                           \
  static_assert((inputs) != GN_READS_NOTHING, #name " must read x");                            \
  static_assert((common) != GN_COMMON_FACTOR || (inputs) == GN_READS_X,                         \
                #name " cannot have both a common factor and y");                               \
  static_assert((output) == GN_NO_OUTPUT || ((common) == GN_NO_COMMON && (combiner) != GN_SUM), \
                #name " has an output, so it cannot be a sum or have a common vector");
GN_FOR_EACH_REDUCE_OP(GN_CHECK_ROW)
#undef GN_CHECK_ROW

typedef struct {
  GnInputs inputs;
  GnCommonRole common;
  GnCombiner combiner;
  GnOutput output;
} GnReduceTraits;

GN_TRAIT GnReduceTraits gn_reduce_traits(GnReduceOp op) {
  switch (op) {
#define GN_CASE(name, inputs, common, combiner, output, formula) \
  GN_TRAITS_CASE(name, GnReduceTraits, inputs, common, combiner, output)
    GN_FOR_EACH_REDUCE_OP(GN_CASE)
#undef GN_CASE
  }
  __builtin_unreachable();
}

GN_TRAIT GnCombiner gn_combiner(GnReduceOp op) { return gn_reduce_traits(op).combiner; }
GN_TRAIT bool gn_reduce_is_sum(GnReduceOp op) { return gn_combiner(op) == GN_SUM; }
GN_TRAIT bool gn_reduce_reads_y(GnReduceOp op) {
  return gn_reduce_traits(op).inputs == GN_READS_X_AND_Y;
}
GN_TRAIT bool gn_reduce_reads_common(GnReduceOp op) {
  return gn_reduce_traits(op).common != GN_NO_COMMON;
}
GN_TRAIT bool gn_reduce_has_output(GnReduceOp op) {
  return gn_reduce_traits(op).output != GN_NO_OUTPUT;
}

// Takes one element into a partial result.
GN_INLINE GnReal gn_accumulate(GnReduceOp op, GnReal partial, GnReal x, GnReal y, GnReal common) {
  switch (op) {
#define GN_CASE(name, inputs, common_role, combiner, output, formula) \
  case name: return formula;
    GN_FOR_EACH_REDUCE_OP(GN_CASE)
#undef GN_CASE
  }
  __builtin_unreachable();
}

// Whether an element has an output.
GN_INLINE bool gn_writes_output(GnReduceOp op, GnReal x) {
  switch (gn_reduce_traits(op).output) {
  case GN_NO_OUTPUT: return false;
  case GN_WRITES_INVERSE: return x != 0;
  case GN_WRITES_VIOLATION: return true;
  }
  __builtin_unreachable();
}

// The value of an element's output.
GN_INLINE GnReal gn_output(GnReduceOp op, GnReal x, GnReal y) {
  switch (gn_reduce_traits(op).output) {
  case GN_NO_OUTPUT: return 0;
  case GN_WRITES_INVERSE: return gn_map(GN_INVERSE, 0, gn_nonzero(x), 0, 0);
  case GN_WRITES_VIOLATION: return gn_violation(x, y);
  }
  __builtin_unreachable();
}

// ---- Public kinds

// What turns a total into the result. It comes last, after the totals of all ranks are combined.
typedef enum { GN_TOTAL_ITSELF, GN_ROOT, GN_ROOT_OF_MEAN, GN_TRUE_IF_ZERO } GnFinish;

// X(kind, opcode, finish). A GnomonReduction without a row does not compile.
// clang-format off
#define GN_FOR_EACH_KIND(X)                                      \
  X(GNOMON_DOT_PROD,       GN_DOT,              GN_TOTAL_ITSELF) \
  X(GNOMON_MAX_NORM,       GN_MAX_ABS,          GN_TOTAL_ITSELF) \
  X(GNOMON_MIN,            GN_MIN,              GN_TOTAL_ITSELF) \
  X(GNOMON_L1_NORM,        GN_ABS_SUM,          GN_TOTAL_ITSELF) \
  X(GNOMON_WL2_NORM,       GN_WEIGHTED_SQUARES, GN_ROOT)         \
  X(GNOMON_WRMS_NORM,      GN_WEIGHTED_SQUARES, GN_ROOT_OF_MEAN) \
  X(GNOMON_WRMS_NORM_MASK, GN_MASKED_SQUARES,   GN_ROOT_OF_MEAN) \
  X(GNOMON_WSQR_SUM,       GN_WEIGHTED_SQUARES, GN_TOTAL_ITSELF) \
  X(GNOMON_WSQR_SUM_MASK,  GN_MASKED_SQUARES,   GN_TOTAL_ITSELF) \
  X(GNOMON_MIN_QUOTIENT,   GN_MIN_QUOTIENT,     GN_TOTAL_ITSELF) \
  X(GNOMON_INV_TEST,       GN_INVERSE_TEST,     GN_TRUE_IF_ZERO) \
  X(GNOMON_CONSTR_MASK,    GN_CONSTRAINT_TEST,  GN_TRUE_IF_ZERO)
// clang-format on

// Users pass kinds in, so a value may be none of them.
static inline bool gn_is_kind(GnomonReduction kind) {
  switch (kind) {
#define GN_CASE(name, ...) case name:
    GN_FOR_EACH_KIND(GN_CASE)
#undef GN_CASE
    return true;
  }
  return false;
}

typedef struct {
  GnReduceOp op;
  GnFinish finish;
} GnKindTraits;

GN_INLINE GnKindTraits gn_kind_traits(GnomonReduction kind) {
  switch (kind) {
#define GN_CASE(name, op, finish) GN_TRAITS_CASE(name, GnKindTraits, op, finish)
    GN_FOR_EACH_KIND(GN_CASE)
#undef GN_CASE
  }
  __builtin_unreachable();
}

GN_INLINE GnReduceOp gn_op_of(GnomonReduction kind) { return gn_kind_traits(kind).op; }
