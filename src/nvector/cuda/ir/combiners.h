// The ways to join two partial results of a reduction. Everything after a reduction's first stage
// depends on its combiner alone, so reductions with the same combiner share that code.
#pragma once

#include "nvector/cuda/ir/table.h"

// The same as `condition ? a : b`. Written that way, a CPU compiler moves the arithmetic of a and b
// into the branches, and then cannot vectorise the loop, because doing both branches might raise a
// floating-point exception that the program does not. A choice between bits has no branches.
GN_INLINE GnReal gn_select(bool condition, GnReal a, GnReal b) {
#ifdef __cplusplus
  return condition ? a : b;
#else
  union {
    GnReal real;
    GnRealBits bits;
  } left = {a}, right = {b};
  GnRealBits ones = ~(GnRealBits)0;
#ifdef __clang__
  // Clang would recognise the choice, and since it assumes that nobody looks at exceptions, turn
  // x / gn_select(y == 0, 1, y) into a choice between x and x / y. This hides the mask from it.
  __asm__("" : "+r"(ones));
#endif
  const GnRealBits mask = condition ? ones : 0;
  left.bits = (left.bits & mask) | (right.bits & ~mask);
  return left.real;
#endif
}

// Unlike fmin and fmax, these keep a NaN from either side.
GN_INLINE GnReal gn_right_if(bool right_wins, GnReal left, GnReal right) {
  const GnReal winner = right_wins ? right : left;
  return right != right ? right : winner;
}
GN_INLINE GnReal gn_larger(GnReal left, GnReal right) {
  return gn_right_if(right > left, left, right);
}
GN_INLINE GnReal gn_smaller(GnReal left, GnReal right) {
  return gn_right_if(right < left, left, right);
}

// X(combiner, identity, result for a vector of length 0, formula of left and right)
//
// GN_MAXIMUM is for values that are not negative. GN_CAPPED_MINIMUM never exceeds SUN_BIG_REAL,
// which SUNDIALS specifies for N_VMinQuotient.
// clang-format off
#define GN_FOR_EACH_COMBINER(X)                                                 \
  X(GN_SUM,            0,                0,            left + right)            \
  X(GN_MAXIMUM,        0,                0,            gn_larger(left, right))  \
  X(GN_MINIMUM,        (GnReal)INFINITY, SUN_BIG_REAL, gn_smaller(left, right)) \
  X(GN_CAPPED_MINIMUM, SUN_BIG_REAL,     SUN_BIG_REAL, gn_smaller(left, right))
// clang-format on

typedef enum { GN_FOR_EACH_COMBINER(GN_ENUMERATOR) } GnCombiner;

typedef struct {
  GnReal identity;
  GnReal empty_result;
} GnCombinerTraits;

GN_INLINE GnCombinerTraits gn_combiner_traits(GnCombiner combiner) {
  switch (combiner) {
#define GN_CASE(name, identity, empty_result, formula) \
  GN_TRAITS_CASE(name, GnCombinerTraits, identity, empty_result)
    GN_FOR_EACH_COMBINER(GN_CASE)
#undef GN_CASE
  }
  __builtin_unreachable();
}

// Where every accumulator starts.
GN_INLINE GnReal gn_identity(GnCombiner combiner) { return gn_combiner_traits(combiner).identity; }

GN_INLINE GnReal gn_combine(GnCombiner combiner, GnReal left, GnReal right) {
  switch (combiner) {
#define GN_CASE(name, identity, empty_result, formula) \
  case name: return formula;
    GN_FOR_EACH_COMBINER(GN_CASE)  // NOLINT(bugprone-branch-clone): rows may share a formula
#undef GN_CASE
  }
  __builtin_unreachable();
}
