// The choice between ordered and binned sums.
#include "common/environment.h"
#include "nvector/cuda/vector.h"

bool gn_read_sums_variable(SUNContext sunctx, const char* function, bool* binned) {
  static const GnSpelling spellings[] = {{"ordered", 0}, {"binned", 1}, {NULL, 0}};
  static const GnVariable variable = {"GNOMON_SUMS", "ordered or binned", spellings};
  int value = 0;
  const bool valid = gn_read_variable(&variable, sunctx, function, &value);
  *binned = value != 0;
  return valid;
}

SUNErrCode Gnomon_SetSums(N_Vector v, GnomonSums sums) {
  v = gn_local_or_self(v);
  const SUNErrCode code = gn_check_vector(v, __func__);
  if (code != SUN_SUCCESS) return code;
  if (!gn_is_sums(sums))
    return gn_report(v->sunctx, __func__, SUN_ERR_ARG_OUTOFRANGE, "unknown kind of sums %d",
                     (int)sums);
  gn_private(v)->binned = sums == GNOMON_SUMS_BINNED;
  return SUN_SUCCESS;
}

GnomonSums Gnomon_GetSums(N_Vector v) {
  v = gn_local_or_self(v);
  const bool binned = gn_check_vector(v, __func__) == SUN_SUCCESS && gn_private(v)->binned;
  return binned ? GNOMON_SUMS_BINNED : GNOMON_SUMS_ORDERED;
}
