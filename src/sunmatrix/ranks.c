#include "sunmatrix/ranks.h"

#include "nvector/cuda/vector.h"
#include "nvector/cuda/wrapper.h"

// A program that has such a vector links the library that defines these. With weak references,
// other programs need not link those libraries, and this file needs no MPI headers.
#define WEAK __attribute__((weak, visibility("default")))
WEAK sunindextype N_VGetNumSubvectors_ManyVector(N_Vector v);
WEAK N_Vector N_VGetSubvector_ManyVector(N_Vector v, sunindextype number);
WEAK N_Vector N_VGetLocalVector_MPIPlusX(N_Vector v);

// NULL if v wraps no single vector.
static N_Vector inside(N_Vector v) {
  if (gn_is_wrapper(v)) return ((GnWrapper*)v->content)->local;
  if (!v || gn_is_vector(v) || !v->ops || !v->content || !v->ops->nvgetvectorid) return NULL;
  const N_Vector_ID id = v->ops->nvgetvectorid(v);
  if (id == SUNDIALS_NVEC_MPIPLUSX && N_VGetLocalVector_MPIPlusX)
    return N_VGetLocalVector_MPIPlusX(v);
  if (id == SUNDIALS_NVEC_MANYVECTOR && N_VGetSubvector_ManyVector &&
      N_VGetNumSubvectors_ManyVector(v) == 1)
    return N_VGetSubvector_ManyVector(v, 0);
  return NULL;
}

N_Vector gn_local_vector(N_Vector v) {
  for (N_Vector inner = inside(v); inner; inner = inside(v)) v = inner;
  return v;
}

GnStatus gn_unwrap_local(N_Vector* v, N_Vector first) {
  (void)first;
  *v = gn_local_vector(*v);
  if (!*v || gn_is_vector(*v)) return gn_vector_problem(*v);
  return gn_failure(SUN_ERR_ARG_WRONGTYPE,
                    "is not a CUDA vector, nor one inside Gnomon's MPI vector, MPIPlusX or a "
                    "ManyVector of one part");
}

N_Vector gn_distributed_vector(N_Vector v) {
  for (; inside(v); v = inside(v))
    if (v->ops->nvdotprodmultiallreduce) return v;
  return NULL;
}

int gn_agree(N_Vector distributed, const char* function, int flag) {
  if (!distributed) return flag;
  GnReal ranks[] = {(flag < 0), (flag > 0)};  // counts of errors and of recoverable failures
  if (distributed->ops->nvdotprodmultiallreduce(2, distributed, ranks) != SUN_SUCCESS) return -1;
  if (ranks[0] == 0) return ranks[1] != 0;
  if (flag >= 0)
    gn_report(distributed->sunctx, function, SUN_ERR_OP_FAIL,
              "it failed on %.0f of the other ranks", (double)ranks[0]);
  return -1;
}
