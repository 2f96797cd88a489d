// The public functions that read and clear the sticky error.
#include "nvector/cuda/vector.h"

GnStatus gn_wait_for_vector(N_Vector v, bool for_host_access) {
  cudaStream_t stream = NULL;
  const GnStatus status = gn_vector_stream(v, &stream);
  if (!gn_failed(status)) return gn_context_wait(gn_context(v), stream, for_host_access);
  gn_set_sticky_error(gn_context(v), status.code);
  return status;
}

// CUDA reveals a kernel's fault only to a call that waits, so wait before looking at the sticky
// error.
static SUNErrCode wait_for_faults(N_Vector v, const char* function) {
  const SUNErrCode code = gn_check_and_flush(v, function);
  if (code != SUN_SUCCESS) return code;
  return gn_report_status(v->sunctx, function, gn_wait_for_vector(v, false));
}

// An MPI vector has a sticky error of its own, which all ranks must agree on.
static SUNErrCode refuse_mpi_vector(N_Vector v, const char* function, const char* instead) {
  return gn_report(v->sunctx, function, SUN_ERR_ARG_WRONGTYPE,
                   "the vector is an MPI vector: call %s on all ranks", instead);
}

SUNErrCode Gnomon_GetFailure(N_Vector v) {
  if (gn_is_wrapper(v)) return refuse_mpi_vector(v, __func__, "Gnomon_GetMPIFailure");
  const SUNErrCode code = wait_for_faults(v, __func__);
  return gn_is_vector(v) ? gn_sticky_error(gn_context(v)).code : code;
}

SUNErrCode Gnomon_ClearFailure(N_Vector v) {
  if (gn_is_wrapper(v)) return refuse_mpi_vector(v, __func__, "Gnomon_ClearMPIFailure");
  const SUNErrCode code = wait_for_faults(v, __func__);
  if (code == SUN_SUCCESS) atomic_store(&gn_context(v)->sticky_error, SUN_SUCCESS);
  return code;
}
