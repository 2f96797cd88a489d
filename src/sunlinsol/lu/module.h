// The block LU solver, for the library that offers it under the names of SUNDIALS's MAGMA module.
// `function` is the name to report errors under.
#pragma once

#include <gnomon/blocks.h>

#include "common/linkage.h"
#include "common/portable.h"

typedef struct {
  SUNLinearSolver (*create)(const char* function, N_Vector y, SUNMatrix A, SUNContext sunctx);
  SUNErrCode (*set_async)(const char* function, SUNLinearSolver S, bool on);
  SUNErrCode (*space)(SUNLinearSolver S, long* reals, long* integers);
  struct _generic_SUNLinearSolver_Ops ops;
} GnLuModule;

const GnLuModule* gn_lu_module(void) GN_INTERNAL_EXPORT(gn_lu_module);
