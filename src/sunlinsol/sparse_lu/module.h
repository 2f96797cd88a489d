// The solver for sparse block matrices, for the library that offers it under the names of
// SUNDIALS's batched QR module. `function` is the name to report errors under.
#pragma once

#include <gnomon/blocks.h>

#include "common/linkage.h"

typedef struct {
  SUNLinearSolver (*create)(const char* function, N_Vector y, SUNMatrix A, SUNContext sunctx);
  // Where the solver keeps its description, or NULL after reporting.
  const char** (*description)(const char* function, SUNLinearSolver S);
  // Either output may be NULL.
  void (*get_bytes)(const char* function, SUNLinearSolver S, size_t* factors, size_t* pivots);
  struct _generic_SUNLinearSolver_Ops ops;
} GnSparseLuModule;

const GnSparseLuModule* gn_sparse_lu_module(void) GN_INTERNAL_EXPORT(gn_sparse_lu_module);
