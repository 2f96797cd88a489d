// Every operation that returns numbers: sums, norms, minima and tests, single and many.
#include "nvector/cuda/reduce_call.h"
#include "nvector/cuda/vector.h"

static GnReal one(const char* function, GnomonReduction kind, N_Vector first, N_Vector second,
                  N_Vector third) {
  GnReal result = (GnReal)NAN;
  (void)gn_reduce_call(function, gn_single_reduction(kind, first, second, third), &result);
  return result;
}

sunrealtype N_VDotProd_Cuda(N_Vector x, N_Vector y) {
  return one(__func__, GNOMON_DOT_PROD, x, y, NULL);
}

sunrealtype N_VMaxNorm_Cuda(N_Vector x) { return one(__func__, GNOMON_MAX_NORM, x, NULL, NULL); }

sunrealtype N_VMin_Cuda(N_Vector x) { return one(__func__, GNOMON_MIN, x, NULL, NULL); }

sunrealtype N_VL1Norm_Cuda(N_Vector x) { return one(__func__, GNOMON_L1_NORM, x, NULL, NULL); }

sunrealtype N_VWSqrSumLocal_Cuda(N_Vector x, N_Vector w) {
  return one(__func__, GNOMON_WSQR_SUM, x, w, NULL);
}

sunrealtype N_VWSqrSumMaskLocal_Cuda(N_Vector x, N_Vector w, N_Vector id) {
  return one(__func__, GNOMON_WSQR_SUM_MASK, x, w, id);
}

sunrealtype N_VWrmsNorm_Cuda(N_Vector x, N_Vector w) {
  if (gn_knows_norm(x, w)) return gn_private(x)->known_norm.value;
  return one(__func__, GNOMON_WRMS_NORM, x, w, NULL);
}

sunrealtype N_VWrmsNormMask_Cuda(N_Vector x, N_Vector w, N_Vector id) {
  return one(__func__, GNOMON_WRMS_NORM_MASK, x, w, id);
}

sunrealtype N_VWL2Norm_Cuda(N_Vector x, N_Vector w) {
  return one(__func__, GNOMON_WL2_NORM, x, w, NULL);
}

sunrealtype N_VMinQuotient_Cuda(N_Vector num, N_Vector denom) {
  return one(__func__, GNOMON_MIN_QUOTIENT, num, denom, NULL);
}

// The NaN of a failure is not 1, so a test that could not run is false.
sunbooleantype N_VInvTest_Cuda(N_Vector x, N_Vector z) {
  return one(__func__, GNOMON_INV_TEST, x, z, NULL) == 1;
}

sunbooleantype N_VConstrMask_Cuda(N_Vector c, N_Vector x, N_Vector m) {
  return one(__func__, GNOMON_CONSTR_MASK, c, x, m) == 1;
}

SUNErrCode N_VDotProdMulti_Cuda(int count, N_Vector x, N_Vector* Y, sunrealtype* dots) {
  return gn_reduce_call(__func__, gn_many_reductions(GNOMON_DOT_PROD, count, Y, NULL, x), dots);
}

SUNErrCode N_VWrmsNormVectorArray_Cuda(int count, N_Vector* X, N_Vector* W, sunrealtype* norms) {
  return gn_reduce_call(__func__, gn_many_reductions(GNOMON_WRMS_NORM, count, X, W, NULL), norms);
}

SUNErrCode N_VWrmsNormMaskVectorArray_Cuda(int count, N_Vector* X, N_Vector* W, N_Vector id,
                                           sunrealtype* norms) {
  return gn_reduce_call(__func__, gn_many_reductions(GNOMON_WRMS_NORM_MASK, count, X, W, id),
                        norms);
}

// The slots of the three with many results belong to the toggles in op_table.c.
void gn_fill_reduction_ops(N_Vector_Ops ops) {
  ops->nvdotprod = ops->nvdotprodlocal = N_VDotProd_Cuda;
  ops->nvmaxnorm = ops->nvmaxnormlocal = N_VMaxNorm_Cuda;
  ops->nvmin = ops->nvminlocal = N_VMin_Cuda;
  ops->nvl1norm = ops->nvl1normlocal = N_VL1Norm_Cuda;
  ops->nvinvtest = ops->nvinvtestlocal = N_VInvTest_Cuda;
  ops->nvconstrmask = ops->nvconstrmasklocal = N_VConstrMask_Cuda;
  ops->nvminquotient = ops->nvminquotientlocal = N_VMinQuotient_Cuda;
  ops->nvwsqrsumlocal = N_VWSqrSumLocal_Cuda;
  ops->nvwsqrsummasklocal = N_VWSqrSumMaskLocal_Cuda;
  ops->nvwrmsnorm = N_VWrmsNorm_Cuda;
  ops->nvwrmsnormmask = N_VWrmsNormMask_Cuda;
  ops->nvwl2norm = N_VWL2Norm_Cuda;
}
