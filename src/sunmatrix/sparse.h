// The operations of a sparse block-diagonal matrix. The module in compat/ makes a SUNMatrix of
// them.
//
// The caller may write the pattern at any time, in device memory. So an operation that would be
// silently wrong with a bad one first copies it to the host, and checks it there.
#pragma once

#include "sunmatrix/matrix.h"

typedef struct {
  GnSparseBlocks blocks;
  N_Vector buffer;  // that holds the arrays unless they are the caller's, and stands for the matrix
                    // in calls
  bool has_fixed_pattern;
} GnSparse;

// Gives the matrix a buffer like `like`, and arrays in it unless it has the caller's. Returns false
// after reporting.
bool gn_sparse_allocate(const char* function, GnSparse* sparse, N_Vector like)
    GN_INTERNAL_EXPORT(gn_sparse_allocate);

// In these, NULL stands for an argument that is not a sparse matrix, and is refused.

SUNErrCode gn_sparse_zero(const GnSparse* a) GN_INTERNAL_EXPORT(gn_sparse_zero);
SUNErrCode gn_sparse_copy(const GnSparse* from, const GnSparse* to)
    GN_INTERNAL_EXPORT(gn_sparse_copy);
SUNErrCode gn_sparse_scale_add(GnReal c, const GnSparse* a, const GnSparse* b)
    GN_INTERNAL_EXPORT(gn_sparse_scale_add);
SUNErrCode gn_sparse_scale_add_identity(GnReal c, const GnSparse* a)
    GN_INTERNAL_EXPORT(gn_sparse_scale_add_identity);
SUNErrCode gn_sparse_multiply(const GnSparse* a, N_Vector x, N_Vector y)
    GN_INTERNAL_EXPORT(gn_sparse_multiply);

// Stores a in a dense block matrix of the same shape.
SUNErrCode gn_sparse_expand(const char* function, const GnSparse* a, SUNMatrix dense)
    GN_INTERNAL_EXPORT(gn_sparse_expand);

// Copies each array of `host` that is not NULL. Complete on return.
SUNErrCode gn_sparse_transfer(const char* function, const GnSparse* a, bool to_device,
                              GnSparseBlocks host) GN_INTERNAL_EXPORT(gn_sparse_transfer);

// ---- sparse_pattern.c. For a call that has begun; each returns whether it can go on.

// `host` gives the arrays to copy, as for gn_sparse_transfer.
bool gn_copy_sparse_arrays(GnCall* call, const GnSparse* sparse, bool to_device,
                           GnSparseBlocks host);

bool gn_require_valid_pattern(GnCall* call, const GnSparse* sparse, bool needs_diagonal);
bool gn_require_same_pattern(GnCall* call, const GnSparse* a, const GnSparse* b);
