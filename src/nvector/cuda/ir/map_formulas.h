// The element-wise opcodes, for every backend. A formula sees values, never an index.
//
// Contraction is off in all compilers and each fused multiply-add is written out, so every backend
// rounds alike.
#pragma once

#include "nvector/cuda/ir/table.h"

// The input vectors that a formula reads. The others are not loaded.
typedef enum { GN_READS_NOTHING, GN_READS_X, GN_READS_X_AND_Y } GnInputs;

// One row for each opcode: X(opcode, inputs, z as a formula of a, x, b and y). All code that
// depends on the opcode is generated from the rows, and a row that lacks a column does not compile.
// clang-format off
#define GN_FOR_EACH_MAP_OP(X)                                              \
  X(GN_CONST,             GN_READS_NOTHING, a)                             \
  X(GN_SCALE,             GN_READS_X,       a * x)                         \
  X(GN_LINEAR_SUM,        GN_READS_X_AND_Y, GN_MATH(fma)(a, x, b * y))     \
  X(GN_SCALED_DIFFERENCE, GN_READS_X_AND_Y, a * (x - y))                   \
  X(GN_PRODUCT,           GN_READS_X_AND_Y, x * y)                         \
  X(GN_QUOTIENT,          GN_READS_X_AND_Y, x / y)                         \
  X(GN_ABS,               GN_READS_X,       GN_MATH(fabs)(x))              \
  X(GN_INVERSE,           GN_READS_X,       1 / x)                         \
  X(GN_ADD_CONST,         GN_READS_X,       x + a)                         \
  X(GN_COMPARE,           GN_READS_X,       GN_MATH(fabs)(x) >= a ? 1 : 0)
// clang-format on

typedef enum { GN_FOR_EACH_MAP_OP(GN_ENUMERATOR) } GnMapOp;

GN_TRAIT GnInputs gn_map_inputs(GnMapOp op) {
  switch (op) {
#define GN_CASE(name, inputs, formula) \
  case name: return inputs;
    GN_FOR_EACH_MAP_OP(GN_CASE)  // NOLINT(bugprone-branch-clone): rows share their inputs
#undef GN_CASE
  }
  __builtin_unreachable();
}

GN_TRAIT bool gn_map_reads_x(GnMapOp op) { return gn_map_inputs(op) != GN_READS_NOTHING; }
GN_TRAIT bool gn_map_reads_y(GnMapOp op) { return gn_map_inputs(op) == GN_READS_X_AND_Y; }

GN_INLINE GnReal gn_map(GnMapOp op, GnReal a, GnReal x, GnReal b, GnReal y) {
  switch (op) {
#define GN_CASE(name, inputs, formula) \
  case name: return formula;
    GN_FOR_EACH_MAP_OP(GN_CASE)
#undef GN_CASE
  }
  __builtin_unreachable();
}
