// A vector's properties, and the checks that all entry points share.
#include "nvector/cuda/vector.h"

void gn_report_vector(N_Vector v, const char* function, GnStatus problem) {
  gn_report(v ? v->sunctx : NULL, function, problem.code, "the vector %s", problem.what);
}

GnStatus gn_enter_vector_device(N_Vector v, cudaStream_t* stream, GnDeviceGuard* guard) {
  const GnStatus status = gn_enter_device(gn_context(v)->device, guard);
  return gn_failed(status) ? status : gn_vector_stream(v, stream);
}

N_Vector_ID N_VGetVectorID_Cuda(N_Vector v) {
  return gn_is_wrapper(v) ? gn_wrapper_id(v) : SUNDIALS_NVEC_CUDA;
}

N_Vector_ID gn_wrapper_id(N_Vector v) {
  (void)v;
  return SUNDIALS_NVEC_CUSTOM;
}

sunindextype N_VGetLength_Cuda(N_Vector v) {
  return gn_check_vector(v, __func__) == SUN_SUCCESS ? gn_content(v)->length : 0;
}

void N_VSpace_Cuda(N_Vector v, sunindextype* reals, sunindextype* integers) {
  if (gn_check_vector(v, __func__) != SUN_SUCCESS) return;
  if (!reals || !integers) {
    gn_report(v->sunctx, __func__, SUN_ERR_ARG_CORRUPT, "an output pointer is NULL");
    return;
  }
  *reals = gn_content(v)->length;
  *integers = 2;
}

sunbooleantype N_VIsManagedMemory_Cuda(N_Vector v) {
  v = gn_local_or_self(v);
  return gn_check_vector(v, __func__) == SUN_SUCCESS && gn_private(v)->managed;
}

static bool has_parts(N_Vector v) {
  if (!v || !v->ops || !v->ops->nvgetvectorid) return false;
  const N_Vector_ID id = v->ops->nvgetvectorid(v);
  return id == SUNDIALS_NVEC_MANYVECTOR || id == SUNDIALS_NVEC_MPIMANYVECTOR ||
         id == SUNDIALS_NVEC_MPIPLUSX;
}

// Programs take any answer but UNSET to mean that Gnomon's functions accept v, so a vector of parts
// cannot answer for them. An error would stay in the SUNContext, and crash a later solver.
GnomonBackend Gnomon_GetVectorBackend(N_Vector v) {
  v = gn_local_or_self(v);
  if (gn_is_vector(v)) return gn_backend(v)->id;
  static atomic_bool warned;
  if (has_parts(v) && !atomic_exchange(&warned, true))
    gn_warn(
        "Gnomon_GetVectorBackend of MPIPlusX or a ManyVector is GNOMON_BACKEND_UNSET, even if its "
        "parts are on the GPU. Ask about a part, from N_VGetLocalVector_MPIPlusX or "
        "N_VGetSubvector_ManyVector, before you loop over its data on the CPU.");
  return GNOMON_BACKEND_UNSET;
}
