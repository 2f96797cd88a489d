// Going over the vectors of a call. This is safe on operands that have not been checked yet.
#pragma once

#include "nvector/cuda/operands.h"

typedef enum { GN_FIRST_INPUT, GN_SECOND_INPUT, GN_MASK, GN_OUTPUT } GnRole;

static inline bool gn_has_valid_counts(const GnOperands* operands) {
  return operands->rows >= 1 && operands->lists >= 1;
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

// A list that is NULL, or whose count is under 1, is never read.
GN_INLINE bool gn_for_each_vector(const GnOperands* operands, const GnOperand* operand, GnRole role,
                                  GnOperandFunction* function, void* state) {
  if (operand->form == GN_ABSENT) return true;
  if (operand->form == GN_ONE) return function(state, operand->one, role, 0);
  if (gn_lacks_list(operand, 0)) return true;
  const int rows = operand->form == GN_OUTER_LIST ? 1 : operands->rows;
  const int lists = operand->form == GN_LIST ? 1 : operands->lists;
  for (int list_index = 0; list_index < lists; list_index++) {
    for (int row = 0; row < rows; row++) {
      if (operand->form == GN_TABLE && !operand->table[row]) continue;
      if (!function(state, gn_vector_at(operand, (size_t)row, (size_t)list_index), role,
                    (size_t)list_index * (size_t)operands->rows + (size_t)row))
        return false;
    }
  }
  return true;
}

static inline GnRole gn_role_of(const GnNamedOperand* operand) {
  return operand->access == GN_READ ? GN_FIRST_INPUT : GN_OUTPUT;
}

static inline bool gn_is_named_vector(const GnNamedOperand* operand) {
  return operand->name && !operand->buffer && operand->refusal == SUN_SUCCESS;
}

static inline bool gn_for_each_named_vector(const GnOperands* operands, GnOperandFunction* function,
                                            void* state) {
  for (size_t k = 0; k < operands->named_count; k++) {
    const GnNamedOperand* operand = &operands->named[k];
    if (gn_is_named_vector(operand) && !function(state, operand->vector, gn_role_of(operand), 0))
      return false;
  }
  return true;
}

// Calls `function` once for every vector that the caller passed. Returns false if that stopped it.
GN_INLINE bool gn_for_each_operand(const GnOperands* operands, GnOperandFunction* function,
                                   void* state) {
  if (operands->named) return gn_for_each_named_vector(operands, function, state);
  return gn_for_each_vector(operands, &operands->x, GN_FIRST_INPUT, function, state) &&
         gn_for_each_vector(operands, &operands->y, GN_SECOND_INPUT, function, state) &&
         gn_for_each_vector(operands, &operands->mask, GN_MASK, function, state) &&
         gn_for_each_vector(operands, &operands->z, GN_OUTPUT, function, state);
}
