// The choice between ordered and binned sums.
#include <stdlib.h>
#include <string.h>

#include "nvector/cuda/vector.h"

GnStatus gn_sums_by_environment(N_Vector v) {
  const char* value = getenv("GNOMON_SUMS");
  if (!value || value[0] == '\0' || strcmp(value, "ordered") == 0) return gn_ok();
  if (strcmp(value, "binned") != 0)
    return gn_failure(SUN_ERR_ARG_OUTOFRANGE, "GNOMON_SUMS must be ordered or binned");
  gn_private(v)->binned = true;
  return gn_ok();
}

SUNErrCode Gnomon_SetSums(N_Vector v, GnomonSums sums) {
  const SUNErrCode code = gn_check_vector(v, __func__);
  if (code != SUN_SUCCESS) return code;
  if (!gn_is_sums(sums))
    return gn_report(v->sunctx, __func__, SUN_ERR_ARG_OUTOFRANGE, "unknown kind of sums %d",
                     (int)sums);
  gn_private(v)->binned = sums == GNOMON_SUMS_BINNED;
  return SUN_SUCCESS;
}

GnomonSums Gnomon_GetSums(N_Vector v) {
  const bool binned = gn_check_vector(v, __func__) == SUN_SUCCESS && gn_private(v)->binned;
  return binned ? GNOMON_SUMS_BINNED : GNOMON_SUMS_ORDERED;
}
