#pragma once

#include <stdlib.h>
#include <sundials/sundials_nvector.h>

#include "common/report.h"

// A vector with a zeroed op table and content, or NULL after reporting. SUNDIALS's N_VNewEmpty
// would do, but does not survive a failed malloc.
static inline N_Vector gn_new_empty_vector(const char* function, size_t content_bytes,
                                           SUNContext sunctx) {
  N_Vector v = calloc(1, sizeof *v);
  N_Vector_Ops ops = calloc(1, sizeof *ops);
  void* content = calloc(1, content_bytes);
  if (!v || !ops || !content) {
    free(v);
    free(ops);
    free(content);
    gn_report(sunctx, function, SUN_ERR_MALLOC_FAIL, "no host memory for the vector");
    return NULL;
  }
  v->content = content;
  v->ops = ops;
  v->sunctx = sunctx;
  return v;
}
