// Vectors, matrices and solvers with a zeroed op table and content. SUNDIALS's own constructors of
// empty ones would do, but do not survive a failed malloc.
#pragma once

#include <stdlib.h>
#include <sundials/sundials_linearsolver.h>

#include "common/report.h"

// Defines `Type name(function, content_bytes, sunctx)`, which returns NULL after reporting.
#define GN_DEFINE_NEW_EMPTY(name, Type, what)                                              \
  static inline Type name(const char* function, size_t content_bytes, SUNContext sunctx) { \
    Type object = calloc(1, sizeof *object);                                               \
    void* ops = calloc(1, sizeof *object->ops);                                            \
    void* content = calloc(1, content_bytes);                                              \
    if (!object || !ops || !content) {                                                     \
      free(object);                                                                        \
      free(ops);                                                                           \
      free(content);                                                                       \
      gn_report(sunctx, function, SUN_ERR_MALLOC_FAIL, "no host memory for the " what);    \
      return NULL;                                                                         \
    }                                                                                      \
    object->content = content;                                                             \
    object->ops = ops;                                                                     \
    object->sunctx = sunctx;                                                               \
    return object;                                                                         \
  }

GN_DEFINE_NEW_EMPTY(gn_new_empty_vector, N_Vector, "vector")
GN_DEFINE_NEW_EMPTY(gn_new_empty_matrix, SUNMatrix, "matrix")
GN_DEFINE_NEW_EMPTY(gn_new_empty_solver, SUNLinearSolver, "solver")
