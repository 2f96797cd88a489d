// Calls that write vectors: the element-wise, fused and array operations.
#pragma once

#include "common/linkage.h"
#include "nvector/cuda/ir/map_formulas.h"
#include "nvector/cuda/operands.h"

// Every step of the operands' loop computes z = op(a, x, b, y).
typedef struct {
  GnMapOp op;
  GnReal a, b;
  const GnReal* a_by_row;  // used in place of `a` unless it is NULL
  bool accumulates;        // a linear combination: z = a x in the first row, then z = a x + z
  GnOperands operands;
} GnMapOperation;

SUNErrCode gn_map_call(const char* function, const GnMapOperation* operation)
    GN_INTERNAL_EXPORT(gn_map_call);

// A single step. Inputs that the opcode does not read are ignored.
static inline GnMapOperation gn_element_wise(GnMapOp op, GnReal a, N_Vector x, GnReal b, N_Vector y,
                                             N_Vector z) {
  return (GnMapOperation){
      op, a, b,
      .operands = {1, 1, .x = gn_only_if(gn_map_reads_x(op), gn_one(x)),
                   .y = gn_only_if(gn_map_reads_y(op), gn_one(y)), .z = gn_one(z)}};
}
