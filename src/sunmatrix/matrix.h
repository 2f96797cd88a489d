// What block matrices of every format have in common.
#pragma once

#include "nvector/cuda/buffer.h"
#include "sunmatrix/blocks.h"

typedef struct GnFormat GnFormat;

// The content of a matrix begins with this.
typedef struct {
  const GnFormat* format;
  SUNMatrix_ID id;
  GnBlocks blocks;      // has values only in the dense format
  GnBuffer buffer;      // stands for the matrix in calls, even if the arrays are the caller's
  bool is_distributed;  // each rank has blocks of its own; see ranks.h
  bool has_moved;       // to another stream, to which its solver follows it

  // The buffer's version when the matrix was last zeroed, or left half filled by a failed Jacobian.
  uint64_t unfilled_version;
} GnMatrix;

struct GnFormat {
  const char* name;  // for messages
  size_t content_bytes;
  void (*fill_op_table)(SUNMatrix_Ops ops);
  // Completes a clone, whose buffer is open. Returns false after reporting.
  bool (*complete_clone)(const char* function, GnMatrix* clone, const GnMatrix* origin);
  // Frees what the format has added to the content, which may be half built.
  void (*release)(GnMatrix* matrix);
};

// A matrix whose buffer is open but has no memory, or NULL after reporting.
SUNMatrix gn_open_matrix(const char* function, const GnFormat* format, SUNMatrix_ID id,
                         GnBlocks shape, GnPlacement placement);

// Returns NULL after reporting.
SUNMatrix gn_matrix_clone(SUNMatrix A, const GnFormat* format);
void gn_matrix_destroy(SUNMatrix A);

// For a matrix that is being built, in case that fails or the caller's helper throws.
#define GN_UNFINISHED_MATRIX GN_CLEANUP(gn_destroy_unfinished_matrix)
static inline void gn_destroy_unfinished_matrix(const SUNMatrix* A) { gn_matrix_destroy(*A); }

static inline SUNMatrix gn_finish_matrix(SUNMatrix* unfinished) {
  SUNMatrix A = *unfinished;
  *unfinished = NULL;
  return A;
}

// A's content, or NULL unless A is a block matrix of this format. A NULL format stands for any.
GnMatrix* gn_matrix_of(SUNMatrix A, const GnFormat* format);

// The same, and it reports the reason for a NULL.
GnMatrix* gn_check_matrix(SUNMatrix A, const GnFormat* format, const char* function);

// Without blocks if A is not a block matrix.
static inline GnBlocks gn_shape_of(SUNMatrix A) {
  const GnMatrix* matrix = gn_matrix_of(A, NULL);
  return matrix ? matrix->blocks : (GnBlocks){0};
}

// What an operation on A that does not communicate returns. If A is distributed, that is success,
// and a failure becomes its sticky error.
SUNErrCode gn_local_outcome(SUNMatrix A, SUNErrCode code);

// ---- The size getters of SUNDIALS's modules, whose types may be too narrow for a large matrix

enum { GN_BLOCKS = 1, GN_ROWS = 2, GN_COLUMNS = 4, GN_ENTRIES = 8 };

// The product of the chosen dimensions, of which all but the first are those of one block. Returns
// -1 after reporting that it exceeds `limit`.
int64_t gn_matrix_size(const char* function, const GnMatrix* matrix, size_t entries,
                       unsigned chosen, int64_t limit);

// ---- The matrix's stream

// Waits for it, and reports a failure.
SUNErrCode gn_wait_for_matrix(const char* function, const GnMatrix* matrix);
