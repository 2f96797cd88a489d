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
  bool has_moved;       // its stream has been changed, so its solver's must change too

  // The buffer's version when the matrix was last zeroed, or left half filled by a failed Jacobian.
  uint64_t unfilled_version;
} GnMatrix;

struct GnFormat {
  const char* name;  // for messages
  size_t content_bytes;
  void (*fill_op_table)(SUNMatrix_Ops ops);
  // Completes a clone that gn_open_matrix has made. Returns false after reporting.
  bool (*complete_clone)(const char* function, GnMatrix* clone, const GnMatrix* origin);
  // Frees what the format has added to the content, which may be half built.
  void (*release)(GnMatrix* matrix);
};

// Makes a matrix whose buffer has a context and a stream, but no memory yet. Returns NULL after
// reporting.
SUNMatrix gn_open_matrix(const char* function, const GnFormat* format, SUNMatrix_ID id,
                         GnBlocks shape, GnPlacement placement);

// Returns NULL after reporting.
SUNMatrix gn_matrix_clone(SUNMatrix A, const GnFormat* format);
void gn_matrix_destroy(SUNMatrix A);

// Destroys a half-built matrix on an early return, or if the caller's helper throws.
// gn_finish_matrix cancels that.
#define GN_UNFINISHED_MATRIX GN_CLEANUP(gn_destroy_unfinished_matrix)
static inline void gn_destroy_unfinished_matrix(const SUNMatrix* A) { gn_matrix_destroy(*A); }

static inline SUNMatrix gn_finish_matrix(SUNMatrix* unfinished) {
  SUNMatrix A = *unfinished;
  *unfinished = NULL;
  return A;
}

// A's content, or NULL unless A is a block matrix of this format. A NULL format matches any.
GnMatrix* gn_matrix_of(SUNMatrix A, const GnFormat* format);

// The same, and it reports the reason for a NULL.
GnMatrix* gn_check_matrix(SUNMatrix A, const GnFormat* format, const char* function);

// A's shape and values, or all zeros if A is not a block matrix.
static inline GnBlocks gn_shape_of(SUNMatrix A) {
  const GnMatrix* matrix = gn_matrix_of(A, NULL);
  return matrix ? matrix->blocks : (GnBlocks){0};
}

// The code to return from an operation on A that does not communicate. If A is distributed, this is
// always success, and a failure becomes A's sticky error instead.
SUNErrCode gn_local_outcome(SUNMatrix A, SUNErrCode code);

// ---- The size getters of SUNDIALS's modules, whose types may be too narrow for a large matrix

enum { GN_BLOCKS = 1, GN_ROWS = 2, GN_COLUMNS = 4, GN_ENTRIES = 8 };

// The product of the chosen dimensions. GN_BLOCKS is the number of blocks, and the others are sizes
// of one block. Returns -1 after reporting if the product exceeds `limit`.
int64_t gn_matrix_size(const char* function, const GnMatrix* matrix, size_t entries,
                       unsigned chosen, int64_t limit);

// ---- The matrix's stream

// Waits for the stream, and reports a failure.
SUNErrCode gn_wait_for_matrix(const char* function, const GnMatrix* matrix);
