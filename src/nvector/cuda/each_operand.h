// Going over the vectors of a call. This is safe on operands that have not been checked yet.
#pragma once

#include "nvector/cuda/operands.h"

typedef enum { GN_FIRST_INPUT, GN_SECOND_INPUT, GN_MASK, GN_OUTPUT } GnRole;

static inline bool gn_has_valid_counts(const GnOperands* operands) {
  return operands->rows >= 1 && operands->columns >= 1;
}

// Whether the caller passed NULL for this operand's list, for its table or for a row of that.
static inline bool gn_lacks_list(const GnOperand* operand, int rows) {
  if (operand->form == GN_ABSENT || operand->form == GN_ONE) return false;
  if (operand->form != GN_TABLE) return !operand->list;
  for (int row = 0; operand->table && row < rows; row++)
    if (!operand->table[row]) return true;
  return !operand->table;
}

// Gets a vector as the caller passed it, so not unwrapped and possibly NULL, and the first step
// that uses it in this role, counted from 0. Returns whether to go on.
typedef bool GnOperandFunction(void* state, N_Vector v, GnRole role, size_t step);

GN_INLINE bool gn_for_each_vector(const GnOperands* operands, const GnOperand* operand, GnRole role,
                                  GnOperandFunction* function, void* state) {
  if (operand->form == GN_ABSENT) return true;
  if (operand->form == GN_ONE) return function(state, operand->one, role, 0);
  if (!gn_has_valid_counts(operands) || gn_lacks_list(operand, operands->rows)) return true;
  const size_t rows = operand->form == GN_COLUMN_LIST ? 1 : (size_t)operands->rows;
  const size_t columns = operand->form == GN_LIST ? 1 : (size_t)operands->columns;
  for (size_t column = 0; column < columns; column++)
    for (size_t row = 0; row < rows; row++)
      if (!function(state, gn_vector_at(operand, row, column), role,
                    column * (size_t)operands->rows + row))
        return false;
  return true;
}

// Calls `function` once for every vector that the caller passed. Returns false if that stopped it.
GN_INLINE bool gn_for_each_operand(const GnOperands* operands, GnOperandFunction* function,
                                   void* state) {
  return gn_for_each_vector(operands, &operands->x, GN_FIRST_INPUT, function, state) &&
         gn_for_each_vector(operands, &operands->y, GN_SECOND_INPUT, function, state) &&
         gn_for_each_vector(operands, &operands->mask, GN_MASK, function, state) &&
         gn_for_each_vector(operands, &operands->z, GN_OUTPUT, function, state);
}

// The same, to find where a call's errors should go: it also tries the first vector of a list whose
// count is invalid. SUNDIALS reads that one whatever the count, so it is safe to.
static inline void gn_search_operands(const GnOperands* operands, GnOperandFunction* function,
                                      void* state) {
  if (!gn_for_each_operand(operands, function, state)) return;
  const GnOperand* list = operands->z.form == GN_LIST || operands->z.form == GN_COLUMN_LIST
                              ? &operands->z
                              : &operands->x;
  if (list->form != GN_TABLE && !gn_lacks_list(list, 1))
    (void)function(state, gn_vector_at(list, 0, 0), GN_OUTPUT, 0);
}
