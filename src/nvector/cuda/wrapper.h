// How this library recognises a vector that wraps one of its own, such as the MPI vector, without
// depending on the library that defines it.
#pragma once

#include <sundials/sundials_nvector.h>

#include "common/linkage.h"
#include "common/portable.h"

// A wrapper's content begins with this.
typedef struct {
  N_Vector local;
} GnWrapper;

// A wrapper has this function as its nvgetvectorid. It returns SUNDIALS_NVEC_CUSTOM.
N_Vector_ID gn_wrapper_id(N_Vector v) GN_INTERNAL_EXPORT(gn_wrapper_id);

static inline bool gn_is_wrapper(N_Vector v) {
  return v && v->ops && v->content && v->ops->nvgetvectorid == gn_wrapper_id;
}
