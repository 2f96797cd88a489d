#pragma once

#include <sunmatrix/sunmatrix_cusparse.h>

#include "sunmatrix/sparse.h"

typedef struct {
  GnSparse sparse;
  int type;
  cusparseMatDescr_t descriptor;  // NULL until it is asked for, unless it is the caller's
  bool owns_descriptor;
} GnSparseContent;

// NULL unless A is one of these matrices. Callers patch op tables, so either of two entries will
// do.
static inline GnSparse* gn_sparse_of(SUNMatrix A) {
  const bool ours =
      A && A->ops &&
      (A->ops->getid == SUNMatGetID_cuSparse || A->ops->clone == SUNMatClone_cuSparse);
  return ours ? A->content : NULL;
}

// The same, and it reports the reason for a NULL.
static inline GnSparseContent* gn_check_sparse(SUNMatrix A, const char* function) {
  if (gn_sparse_of(A)) return A->content;
  gn_report(A ? A->sunctx : NULL, function, A ? SUN_ERR_ARG_WRONGTYPE : SUN_ERR_ARG_CORRUPT,
            "the matrix is %s", A ? "not a sparse matrix of Gnomon's" : "NULL");
  return NULL;
}
