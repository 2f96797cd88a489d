// How this library recognises a vector that wraps one of its own, such as the MPI vector, without
// depending on the library that defines it.
#pragma once

#include <gnomon/requests.h>

#include "common/linkage.h"
#include "common/portable.h"
#include "nvector/cuda/operands.h"

// What this library's own collective functions need of a wrapper.
typedef struct {
  GnStatus (*unwrap)(N_Vector* v, N_Vector first);  // as in GnOperands

  // Collective: replaces this rank's partial by that of all ranks. The partial of a call that
  // failed holds its code. Reports a failure on any rank.
  SUNErrCode (*merge)(const char* function, const GnOperands* operands, GnomonPartial* partial);
} GnWrapperOps;

// A wrapper's content begins with this.
typedef struct {
  N_Vector local;
  const GnWrapperOps* ops;
} GnWrapper;

// A wrapper has this function as its nvgetvectorid. It returns SUNDIALS_NVEC_CUSTOM.
N_Vector_ID gn_wrapper_id(N_Vector v) GN_INTERNAL_EXPORT(gn_wrapper_id);

static inline bool gn_is_wrapper(N_Vector v) {
  return v && v->ops && v->content && v->ops->nvgetvectorid == gn_wrapper_id;
}

// NULL if v is no wrapper.
static inline const GnWrapperOps* gn_wrapper_ops(N_Vector v) {
  return gn_is_wrapper(v) ? ((const GnWrapper*)v->content)->ops : NULL;
}

// The local vector of a wrapper. Any other vector, or NULL, is returned as it is.
static inline N_Vector gn_local_or_self(N_Vector v) {
  return gn_is_wrapper(v) ? ((const GnWrapper*)v->content)->local : v;
}
