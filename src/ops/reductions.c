// Every operation that returns numbers: sums, norms, minima and tests, single and many.
#include "ops/reduce.h"

static GnReal root(GnReal sum, size_t length) {
  (void)length;
  return GN_MATH(sqrt)(sum);
}

static GnReal root_mean(GnReal sum, size_t length) { return GN_MATH(sqrt)(sum / (GnReal)length); }

static GnReal one(const char* function, GnReduceRequest request) {
  GnReal result = (GnReal)NAN;
  request.count = 1;
  (void)gn_reduce(function, &request, &result);
  return result;
}

static SUNErrCode many(const char* function, int count, GnReduceRequest request, GnReal* results) {
  const bool all_given = request.x && (request.y || !gn_reduce_reads_y(request.op)) && results;
  N_Vector any = request.common ? request.common : gn_first_of(request.x ? request.x : request.y);
  const SUNErrCode code = gn_check_lists(function, any, count, all_given);
  request.count = (size_t)count;
  return code != SUN_SUCCESS ? code : gn_reduce(function, &request, results);
}

#define REQUEST(...) ((GnReduceRequest){.op = __VA_ARGS__})

sunrealtype N_VDotProd_Cuda(N_Vector x, N_Vector y) {
  return one(__func__, REQUEST(GN_DOT, .common = x, .x = &y));
}

sunrealtype N_VMaxNorm_Cuda(N_Vector x) { return one(__func__, REQUEST(GN_MAX_ABS, .x = &x)); }

sunrealtype N_VMin_Cuda(N_Vector x) { return one(__func__, REQUEST(GN_MIN, .x = &x)); }

sunrealtype N_VL1Norm_Cuda(N_Vector x) { return one(__func__, REQUEST(GN_ABS_SUM, .x = &x)); }

sunrealtype N_VWSqrSumLocal_Cuda(N_Vector x, N_Vector w) {
  return one(__func__, REQUEST(GN_WEIGHTED_SQUARES, .x = &x, .y = &w));
}

sunrealtype N_VWSqrSumMaskLocal_Cuda(N_Vector x, N_Vector w, N_Vector id) {
  return one(__func__, REQUEST(GN_MASKED_SQUARES, .x = &x, .y = &w, .common = id));
}

sunrealtype N_VWrmsNorm_Cuda(N_Vector x, N_Vector w) {
  return one(__func__, REQUEST(GN_WEIGHTED_SQUARES, .x = &x, .y = &w, .finish = root_mean));
}

sunrealtype N_VWrmsNormMask_Cuda(N_Vector x, N_Vector w, N_Vector id) {
  return one(__func__,
             REQUEST(GN_MASKED_SQUARES, .x = &x, .y = &w, .common = id, .finish = root_mean));
}

sunrealtype N_VWL2Norm_Cuda(N_Vector x, N_Vector w) {
  return one(__func__, REQUEST(GN_WEIGHTED_SQUARES, .x = &x, .y = &w, .finish = root));
}

sunrealtype N_VMinQuotient_Cuda(N_Vector num, N_Vector denom) {
  return one(__func__, REQUEST(GN_MIN_QUOTIENT, .x = &num, .y = &denom));
}

// The NaN of a failure is not 0 either, so a test that could not run is false.
sunbooleantype N_VInvTest_Cuda(N_Vector x, N_Vector z) {
  return one(__func__, REQUEST(GN_INVERSE_TEST, .x = &x, .z = z)) == 0;
}

sunbooleantype N_VConstrMask_Cuda(N_Vector c, N_Vector x, N_Vector m) {
  return one(__func__, REQUEST(GN_CONSTRAINT_TEST, .x = &c, .y = &x, .z = m)) == 0;
}

SUNErrCode N_VDotProdMulti_Cuda(int count, N_Vector x, N_Vector* Y, sunrealtype* dots) {
  return many(__func__, count, REQUEST(GN_DOT, .common = x, .x = Y), dots);
}

SUNErrCode N_VWrmsNormVectorArray_Cuda(int count, N_Vector* X, N_Vector* W, sunrealtype* norms) {
  return many(__func__, count, REQUEST(GN_WEIGHTED_SQUARES, .x = X, .y = W, .finish = root_mean),
              norms);
}

SUNErrCode N_VWrmsNormMaskVectorArray_Cuda(int count, N_Vector* X, N_Vector* W, N_Vector id,
                                           sunrealtype* norms) {
  return many(__func__, count,
              REQUEST(GN_MASKED_SQUARES, .x = X, .y = W, .common = id, .finish = root_mean), norms);
}
