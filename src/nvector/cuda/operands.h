// The vectors of one call, as data.
//
// Every operation equals a loop of single steps,
//
//   for (list_index = 0; list_index < lists; list_index++)
//     for (row = 0; row < rows; row++) z = f(x, y, mask);
//
// in which each operand is one vector, an entry of a list or an entry of a table. A single
// operation has one row and one list. Only the two operations on tables have more lists.
//
// Work on matrices is no such loop. It has a list of named operands instead.
#pragma once

#include <sundials/sundials_nvector.h>

#include "common/status.h"

typedef enum {
  GN_ABSENT,      // the operation has no such operand
  GN_ONE,         // the same vector in every step
  GN_LIST,        // list[row]
  GN_OUTER_LIST,  // list[list_index]
  GN_TABLE        // table[row][list_index]
} GnOperandForm;

typedef struct {
  GnOperandForm form;
  union {
    N_Vector one;
    const N_Vector* list;
    N_Vector* const* table;
  };
} GnOperand;

typedef struct GnBuffer GnBuffer;

typedef enum {
  GN_READ,
  GN_WRITTEN,
  GN_WRITTEN_IN_PLACE  // a vector that may have the same array as one that is read
} GnAccess;

// A vector or a buffer.
typedef struct {
  const char* name;  // as messages call it; NULL if the operand is absent
  size_t length;     // that the work needs of a vector; for a buffer, 0 if there is nothing to do
  N_Vector vector;
  GnBuffer* buffer;  // NULL for a vector
  GnAccess access;

  // Unless it is SUN_SUCCESS, the caller has found the operand unfit, and the call is refused.
  SUNErrCode refusal;
  char reason[192];
} GnNamedOperand;

typedef struct {
  int rows, lists;  // as the caller gave them, so they may be invalid
  // The first vector in this order is the call's first operand, whose policy and device it follows.
  GnOperand x, y, mask, z;
  bool lacks_array;  // the caller passed NULL for the coefficients or the results

  // In place of the loop's four. The first decides the device and the stream.
  const GnNamedOperand* named;
  size_t named_count;

  // NULL unless the operands are vectors that wrap CUDA vectors, as the MPI vector does. It
  // replaces *v, which is not NULL, by the vector inside, or says what is wrong as in "is not an
  // MPI vector". Unless `first` is NULL, it also checks that *v may be used with that wrapper.
  GnStatus (*unwrap)(N_Vector* v, N_Vector first);

  // Without `unwrap`, an MPI vector is refused. This says why, if the usual advice does not fit.
  const char* mpi_refusal;
} GnOperands;

static inline GnOperand gn_one(N_Vector v) {
  const GnOperand operand = {GN_ONE, {v}};
  return operand;
}

static inline GnOperand gn_list(const N_Vector* list) {
  GnOperand operand = {GN_LIST, {NULL}};
  operand.list = list;
  return operand;
}

static inline GnOperand gn_outer_list(const N_Vector* list) {
  GnOperand operand = gn_list(list);
  operand.form = GN_OUTER_LIST;
  return operand;
}

static inline GnOperand gn_table(N_Vector* const* table) {
  GnOperand operand = {GN_TABLE, {NULL}};
  operand.table = table;
  return operand;
}

static inline GnOperand gn_only_if(bool wanted, GnOperand operand) {
  if (!wanted) operand.form = GN_ABSENT;
  return operand;
}

// The operand's vector in one step, or NULL if it is absent.
static inline N_Vector gn_vector_at(const GnOperand* operand, size_t row, size_t list_index) {
  if (operand->form == GN_ONE) return operand->one;
  if (operand->form == GN_ABSENT) return NULL;
  if (operand->form == GN_TABLE) return operand->table[row][list_index];
  return operand->list[operand->form == GN_LIST ? row : list_index];
}
