// The public side of kernel fusion, and the counters that show what it did.
#include "common/environment.h"
#include "nvector/cuda/context/queue.h"
#include "nvector/cuda/vector.h"

GnStatus gn_set_deferred(N_Vector v, bool on) {
  const GnStatus status = on ? gn_queue_create(gn_context(v)) : gn_flush(gn_context(v));
  if (!on || !gn_failed(status)) gn_private(v)->deferred = on;
  return status;
}

bool gn_read_defer_variable(SUNContext sunctx, const char* function, bool* deferred) {
  static const GnSpelling spellings[] = {{"0", 0},    {"false", 0}, {"off", 0}, {"no", 0}, {"1", 1},
                                         {"true", 1}, {"on", 1},    {"yes", 1}, {NULL, 0}};
  static const GnVariable variable = {"GNOMON_DEFER", "0 or 1", spellings};
  int value = 0;
  const bool valid = gn_read_variable(&variable, sunctx, function, &value);
  *deferred = value != 0;
  return valid;
}

SUNErrCode gn_check_and_flush(N_Vector v, const char* function) {
  const SUNErrCode code = gn_check_vector(v, function);
  if (code == SUN_SUCCESS) (void)gn_report_status(v->sunctx, function, gn_flush(gn_context(v)));
  return code;
}

GnStatus gn_flush_vector(N_Vector v) {
  if (gn_queue_is_idle(gn_context(v))) return gn_ok();
  cudaStream_t stream = NULL;
  const GnStatus status = gn_vector_stream(v, &stream);
  return gn_failed(status) ? status : gn_flush_before(gn_context(v), stream);
}

SUNErrCode Gnomon_SetDeferred(N_Vector v, sunbooleantype on) {
  v = gn_local_or_self(v);
  const SUNErrCode code = gn_check_vector(v, __func__);
  if (code != SUN_SUCCESS) return code;
  return gn_report_status(v->sunctx, __func__, gn_set_deferred(v, on != SUNFALSE));
}

sunbooleantype Gnomon_IsDeferred(N_Vector v) {
  v = gn_local_or_self(v);
  return gn_check_vector(v, __func__) == SUN_SUCCESS && gn_private(v)->deferred;
}

SUNErrCode Gnomon_Flush(N_Vector v) {
  v = gn_local_or_self(v);
  const SUNErrCode code = gn_check_vector(v, __func__);
  if (code != SUN_SUCCESS) return code;
  return gn_report_status(v->sunctx, __func__, gn_flush_vector(v));
}

SUNErrCode Gnomon_GetCounter(N_Vector v, GnomonCounter counter, uint64_t* value) {
  v = gn_local_or_self(v);
  const SUNErrCode code = gn_check_vector(v, __func__);
  if (code != SUN_SUCCESS) return code;
  if (!value) return gn_report(v->sunctx, __func__, SUN_ERR_ARG_CORRUPT, "the output is NULL");
  if ((unsigned)counter >= GN_COUNTERS)
    return gn_report(v->sunctx, __func__, SUN_ERR_ARG_OUTOFRANGE, "unknown counter %d",
                     (int)counter);
  *value = atomic_load_explicit(&gn_context(v)->counters[counter], memory_order_relaxed);
  return SUN_SUCCESS;
}
