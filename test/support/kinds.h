// The kinds of non-blocking reduction, beside the blocking calls that they must equal.
#pragma once

#include "support/harness.h"

enum { KINDS = GNOMON_CONSTR_MASK + 1 };

// `v` holds the three arguments.
static inline Real blocking(GnomonReduction kind, const N_Vector* v) {
  switch (kind) {
  case GNOMON_DOT_PROD: return N_VDotProd(v[0], v[1]);
  case GNOMON_MAX_NORM: return N_VMaxNorm(v[0]);
  case GNOMON_MIN: return N_VMin(v[0]);
  case GNOMON_L1_NORM: return N_VL1Norm(v[0]);
  case GNOMON_WL2_NORM: return N_VWL2Norm(v[0], v[1]);
  case GNOMON_WRMS_NORM: return N_VWrmsNorm(v[0], v[1]);
  case GNOMON_WRMS_NORM_MASK: return N_VWrmsNormMask(v[0], v[1], v[2]);
  case GNOMON_WSQR_SUM: return N_VWSqrSumLocal(v[0], v[1]);
  case GNOMON_WSQR_SUM_MASK: return N_VWSqrSumMaskLocal(v[0], v[1], v[2]);
  case GNOMON_MIN_QUOTIENT: return N_VMinQuotient(v[0], v[1]);
  case GNOMON_INV_TEST: return (Real)N_VInvTest(v[0], v[1]);
  case GNOMON_CONSTR_MASK: return (Real)N_VConstrMask(v[0], v[1], v[2]);
  }
  FAIL("not a kind");
}
