// The entry points of the fused and array operations that write vectors.
#include "nvector/cuda/fused.h"

#include <nvector/nvector_cuda.h>

SUNErrCode N_VLinearCombination_Cuda(int count, sunrealtype* c, N_Vector* X, N_Vector z) {
  const GnMapOperation operation = gn_linear_combination(count, c, X, z);
  return gn_map_call(__func__, &operation);
}

SUNErrCode N_VScaleAddMulti_Cuda(int count, sunrealtype* a, N_Vector x, N_Vector* Y, N_Vector* Z) {
  const GnMapOperation operation = gn_scale_add_multi(count, a, x, Y, Z);
  return gn_map_call(__func__, &operation);
}

SUNErrCode N_VLinearSumVectorArray_Cuda(int count, sunrealtype a, N_Vector* X, sunrealtype b,
                                        N_Vector* Y, N_Vector* Z) {
  const GnMapOperation operation = gn_linear_sum_array(count, a, X, b, Y, Z);
  return gn_map_call(__func__, &operation);
}

SUNErrCode N_VScaleVectorArray_Cuda(int count, sunrealtype* c, N_Vector* X, N_Vector* Z) {
  const GnMapOperation operation = gn_scale_array(count, c, X, Z);
  return gn_map_call(__func__, &operation);
}

SUNErrCode N_VConstVectorArray_Cuda(int count, sunrealtype c, N_Vector* Z) {
  const GnMapOperation operation = gn_const_array(count, c, Z);
  return gn_map_call(__func__, &operation);
}

SUNErrCode N_VScaleAddMultiVectorArray_Cuda(int count, int terms, sunrealtype* a, N_Vector* X,
                                            N_Vector** Y, N_Vector** Z) {
  const GnMapOperation operation = gn_scale_add_multi_array(count, terms, a, X, Y, Z);
  return gn_map_call(__func__, &operation);
}

SUNErrCode N_VLinearCombinationVectorArray_Cuda(int count, int terms, sunrealtype* c, N_Vector** X,
                                                N_Vector* Z) {
  const GnMapOperation operation = gn_linear_combination_array(count, terms, c, X, Z);
  return gn_map_call(__func__, &operation);
}
