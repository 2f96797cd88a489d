// The element-wise formulas, for every executor. A formula sees values, never an index.
//
// Contraction is off in all compilers and each fused multiply-add is written out, so every
// executor rounds alike.
#pragma once

#include "common/portable.h"

#define GN_FOR_EACH_MAP_OP(X) \
  X(GN_CONST)                 \
  X(GN_SCALE)                 \
  X(GN_LINEAR_SUM)            \
  X(GN_PRODUCT)               \
  X(GN_QUOTIENT)              \
  X(GN_ABS)                   \
  X(GN_INVERSE)               \
  X(GN_ADD_CONST)             \
  X(GN_COMPARE)

#define GN_ENUMERATOR(op) op,
typedef enum { GN_FOR_EACH_MAP_OP(GN_ENUMERATOR) } GnMapOp;

GN_TRAIT bool gn_map_reads_x(GnMapOp op) { return op != GN_CONST; }
GN_TRAIT bool gn_map_reads_y(GnMapOp op) {
  return op == GN_LINEAR_SUM || op == GN_PRODUCT || op == GN_QUOTIENT;
}

GN_INLINE GnReal gn_map(GnMapOp op, GnReal a, GnReal x, GnReal b, GnReal y) {
  switch (op) {
  case GN_CONST: return a;
  case GN_SCALE: return a * x;
  case GN_LINEAR_SUM: return GN_MATH(fma)(a, x, b * y);
  case GN_PRODUCT: return x * y;
  case GN_QUOTIENT: return x / y;
  case GN_ABS: return GN_MATH(fabs)(x);
  case GN_INVERSE: return 1 / x;
  case GN_ADD_CONST: return x + a;
  case GN_COMPARE: return GN_MATH(fabs)(x) >= a ? 1 : 0;
  }
  __builtin_unreachable();
}
