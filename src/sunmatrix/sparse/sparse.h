// The sparse block matrix.
//
// The caller may write the pattern at any time, in device memory. So an operation that would be
// silently wrong with a bad pattern first copies the pattern to the host, and checks it there. A
// fixed pattern is checked once, and again only after Gnomon has written another.
#pragma once

#include "sunmatrix/call.h"
#include "sunmatrix/sparse/formulas.h"
#include "sunmatrix/sparse/module.h"

// What is known of a pattern. It is relied on only while the pattern is fixed.
typedef struct {
  uint64_t id;       // unique, except that a copy of a fixed pattern has the same
  uint64_t same_as;  // the id of a pattern that has been found equal, or 0
  bool is_checked;
  bool lacks_diagonal;  // in some row, once it is checked
} GnPattern;

typedef struct {
  GnMatrix matrix;
  GnSparseBlocks arrays;  // in the matrix's buffer, unless they are the caller's
  bool has_fixed_pattern;
  GnPattern pattern;
  GnSparseLabels labels;
} GnSparse;

extern const GnFormat gn_sparse_format;

// NULL unless A is a sparse block matrix.
static inline GnSparse* gn_sparse_of(SUNMatrix A) {
  return (GnSparse*)gn_matrix_of(A, &gn_sparse_format);
}

// The same, and it reports the reason for a NULL.
static inline GnSparse* gn_check_sparse(SUNMatrix A, const char* function) {
  return (GnSparse*)gn_check_matrix(A, &gn_sparse_format, function);
}

// Allocates the arrays of a matrix from gn_open_matrix. Returns false after reporting.
bool gn_sparse_allocate(const char* function, GnSparse* sparse);

// ---- operations.c

SUNErrCode gn_sparse_zero(SUNMatrix A);
SUNErrCode gn_sparse_copy(SUNMatrix A, SUNMatrix B);
SUNErrCode gn_sparse_scale_add(GnReal c, SUNMatrix A, SUNMatrix B);
SUNErrCode gn_sparse_scale_add_identity(GnReal c, SUNMatrix A);
SUNErrCode gn_sparse_set_up_product(SUNMatrix A);
SUNErrCode gn_sparse_multiply(SUNMatrix A, N_Vector x, N_Vector y);

// Stores A in a dense block matrix of the same shape.
SUNErrCode gn_sparse_expand(const char* function, SUNMatrix A, GnMatrix* dense);

// ---- transfer.c

// Copies each array of `host` that is not NULL. Complete on return.
SUNErrCode gn_sparse_transfer(const char* function, SUNMatrix A, bool to_device,
                              GnSparseBlocks host);

// The same, within a call that has begun.
void gn_copy_sparse_arrays(GnCall* call, const GnSparse* sparse, bool to_device,
                           GnSparseBlocks host);

// ---- pattern.c

// An unchecked pattern with a new id.
GnPattern gn_new_pattern(void);

// For a call that has begun. Each returns whether the call can go on.
bool gn_check_pattern(GnCall* call, GnSparse* sparse);
bool gn_compare_patterns(GnCall* call, GnSparse* a, const GnSparse* b);
