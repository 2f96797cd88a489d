// The element-wise operations. Their formulas are in ir/map_formulas.h.
#include "nvector/cuda/map_call.h"
#include "nvector/cuda/vector.h"

GN_INLINE void element_wise(const char* function, GnMapOp op, GnReal a, N_Vector x, GnReal b,
                            N_Vector y, N_Vector z) {
  const GnMapOperation operation = gn_element_wise(op, a, x, b, y, z);
  (void)gn_map_call(function, &operation);
}

void N_VLinearSum_Cuda(sunrealtype a, N_Vector x, sunrealtype b, N_Vector y, N_Vector z) {
  element_wise(__func__, GN_LINEAR_SUM, a, x, b, y, z);
}

void N_VConst_Cuda(sunrealtype c, N_Vector z) {
  element_wise(__func__, GN_CONST, c, NULL, 0, NULL, z);
}

void N_VProd_Cuda(N_Vector x, N_Vector y, N_Vector z) {
  element_wise(__func__, GN_PRODUCT, 0, x, 0, y, z);
}

void N_VDiv_Cuda(N_Vector x, N_Vector y, N_Vector z) {
  element_wise(__func__, GN_QUOTIENT, 0, x, 0, y, z);
}

void N_VScale_Cuda(sunrealtype c, N_Vector x, N_Vector z) {
  element_wise(__func__, GN_SCALE, c, x, 0, NULL, z);
}

void N_VAbs_Cuda(N_Vector x, N_Vector z) { element_wise(__func__, GN_ABS, 0, x, 0, NULL, z); }

void N_VInv_Cuda(N_Vector x, N_Vector z) { element_wise(__func__, GN_INVERSE, 0, x, 0, NULL, z); }

void N_VAddConst_Cuda(N_Vector x, sunrealtype b, N_Vector z) {
  element_wise(__func__, GN_ADD_CONST, b, x, 0, NULL, z);
}

void N_VCompare_Cuda(sunrealtype c, N_Vector x, N_Vector z) {
  element_wise(__func__, GN_COMPARE, c, x, 0, NULL, z);
}

void gn_fill_element_wise_ops(N_Vector_Ops ops) {
  ops->nvlinearsum = N_VLinearSum_Cuda;
  ops->nvconst = N_VConst_Cuda;
  ops->nvprod = N_VProd_Cuda;
  ops->nvdiv = N_VDiv_Cuda;
  ops->nvscale = N_VScale_Cuda;
  ops->nvabs = N_VAbs_Cuda;
  ops->nvinv = N_VInv_Cuda;
  ops->nvaddconst = N_VAddConst_Cuda;
  ops->nvcompare = N_VCompare_Cuda;
}
