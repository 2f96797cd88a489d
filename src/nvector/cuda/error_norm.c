// The choice between the RMS norm and the max norm, and the guards against code that assumes the
// first.
#include "common/environment.h"
#include "nvector/cuda/reduce_call.h"
#include "nvector/cuda/vector.h"

bool gn_read_norm_variable(SUNContext sunctx, const char* function, GnomonErrorNorm* norm) {
  // The third norm is a promise about the program's code, which no variable can make.
  static const GnSpelling spellings[] = {
      {"rms", GNOMON_ERROR_NORM_RMS}, {"max", GNOMON_ERROR_NORM_MAX}, {NULL, 0}};
  static const GnVariable variable = {"GNOMON_ERROR_NORM", "rms or max", spellings};
  int value = 0;
  const bool valid = gn_read_variable(&variable, sunctx, function, &value);
  *norm = (GnomonErrorNorm)value;
  return valid;
}

SUNErrCode Gnomon_SetErrorNorm(N_Vector v, GnomonErrorNorm norm) {
  v = gn_local_or_self(v);
  const SUNErrCode code = gn_check_vector(v, __func__);
  if (code != SUN_SUCCESS) return code;
  if ((unsigned)norm > GNOMON_ERROR_NORM_MAX_KRYLOV)
    return gn_report(v->sunctx, __func__, SUN_ERR_ARG_OUTOFRANGE, "unknown error norm %d",
                     (int)norm);
  gn_private(v)->error_norm = norm;
  atomic_store(&gn_context(v)->expects_max_norm, gn_has_max_norm(v));
  return SUN_SUCCESS;
}

GnomonErrorNorm Gnomon_GetErrorNorm(N_Vector v) {
  v = gn_local_or_self(v);
  return gn_is_vector(v) ? gn_private(v)->error_norm : GNOMON_ERROR_NORM_RMS;
}

// ---- Guards

// A solver clones its vectors when it is initialised, so a later choice would silently do nothing.
static void warn_if_chosen_late(N_Vector v) {
  atomic_bool* expected = &gn_context(v)->expects_max_norm;
  if (!gn_has_max_norm(v) && atomic_load_explicit(expected, memory_order_relaxed) &&
      atomic_exchange(expected, false))
    gn_warn(
        "N_VWrmsNorm took the RMS norm of a vector that already existed when Gnomon_SetErrorNorm "
        "chose the max norm for its origin or a clone. Only later clones inherit the norm, so "
        "choose it before you initialise the solver.");
}

// An array norm is one reduction, and must equal the loop of single norms.
static bool has_one_norm(const GnCall* call) {
  for (size_t j = 1; j < (size_t)call->operands->rows; j++) {
    N_Vector v = gn_call_unwrap(call, gn_vector_at(&call->operands->x, j, 0));
    if (gn_has_max_norm(v) != gn_has_max_norm(call->first)) return false;
  }
  return true;
}

bool gn_error_norm_allows(GnCall* call, GnomonReduction kind) {
  if (gn_failed(call->status)) return false;
  if (kind == GNOMON_DOT_PROD && gn_private(call->first)->error_norm == GNOMON_ERROR_NORM_MAX) {
    gn_call_refuse(
        call, SUN_ERR_ARG_INCOMPATIBLE,
        "dot products are refused under the max norm, because integrators scale a Krylov "
        "solver's tolerance for the RMS norm. Call the integrator's SetLSNormFactor with "
        "1 if it has a Krylov solver, and choose GNOMON_ERROR_NORM_MAX_KRYLOV with "
        "Gnomon_SetErrorNorm");
  } else if ((kind == GNOMON_WSQR_SUM || kind == GNOMON_WSQR_SUM_MASK) &&
             gn_has_max_norm(call->first)) {
    gn_call_refuse(
        call, SUN_ERR_ARG_INCOMPATIBLE,
        "weighted sums of squares are refused under the max norm, because MPIPlusX and "
        "MPIManyVector would make an RMS norm of them. Use Gnomon_NewMPIVector, or the RMS "
        "norm");
  } else if (gn_is_error_norm(kind)) {
    warn_if_chosen_late(call->first);
    if (!has_one_norm(call))
      gn_call_refuse(call, SUN_ERR_ARG_INCOMPATIBLE,
                     "some of the vectors have the max norm and some the RMS norm; call "
                     "Gnomon_SetErrorNorm before cloning");
  }
  return !gn_failed(call->status);
}
