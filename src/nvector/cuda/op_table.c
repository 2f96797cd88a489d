// The op table, and the toggles that change it.
#include "nvector/cuda/vector.h"

// X(name, entry): the fused and array operations.
#define FOR_EACH_FUSED_OP(X)                              \
  X(LinearCombination, nvlinearcombination)               \
  X(ScaleAddMulti, nvscaleaddmulti)                       \
  X(DotProdMulti, nvdotprodmulti)                         \
  X(LinearSumVectorArray, nvlinearsumvectorarray)         \
  X(ScaleVectorArray, nvscalevectorarray)                 \
  X(ConstVectorArray, nvconstvectorarray)                 \
  X(WrmsNormVectorArray, nvwrmsnormvectorarray)           \
  X(WrmsNormMaskVectorArray, nvwrmsnormmaskvectorarray)   \
  X(ScaleAddMultiVectorArray, nvscaleaddmultivectorarray) \
  X(LinearCombinationVectorArray, nvlinearcombinationvectorarray)

typedef enum {
#define ENUMERATOR(name, entry) TOGGLE_##name,
  FOR_EACH_FUSED_OP(ENUMERATOR) TOGGLE_ALL
#undef ENUMERATOR
} Toggle;

static void set_entries(N_Vector_Ops ops, Toggle toggle, bool on) {
#define SET(name, entry) \
  if (toggle == TOGGLE_ALL || toggle == TOGGLE_##name) ops->entry = on ? N_V##name##_Cuda : NULL;
  FOR_EACH_FUSED_OP(SET)
#undef SET
  if (toggle == TOGGLE_ALL || toggle == TOGGLE_DotProdMulti)
    ops->nvdotprodmultilocal = ops->nvdotprodmulti;
}

// nvgetcommunicator and nvdotprodmultiallreduce stay NULL: their presence changes what solvers do.
void gn_fill_op_table(N_Vector_Ops ops) {
  ops->nvgetvectorid = N_VGetVectorID_Cuda;
  ops->nvclone = N_VClone_Cuda;
  ops->nvcloneempty = N_VCloneEmpty_Cuda;
  ops->nvdestroy = N_VDestroy_Cuda;
  ops->nvspace = N_VSpace_Cuda;
  ops->nvgetlength = ops->nvgetlocallength = N_VGetLength_Cuda;
  ops->nvgetarraypointer = N_VGetHostArrayPointer_Cuda;
  ops->nvgetdevicearraypointer = N_VGetDeviceArrayPointer_Cuda;
  ops->nvsetarraypointer = N_VSetHostArrayPointer_Cuda;
#if GNOMON_SUNDIALS_HAS_DEVICE_SETTER
  ops->nvsetdevicearraypointer = N_VSetDeviceArrayPointer_Cuda;
#endif

  ops->nvlinearsum = N_VLinearSum_Cuda;
  ops->nvconst = N_VConst_Cuda;
  ops->nvprod = N_VProd_Cuda;
  ops->nvdiv = N_VDiv_Cuda;
  ops->nvscale = N_VScale_Cuda;
  ops->nvabs = N_VAbs_Cuda;
  ops->nvinv = N_VInv_Cuda;
  ops->nvaddconst = N_VAddConst_Cuda;
  ops->nvcompare = N_VCompare_Cuda;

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

  ops->nvbufsize = N_VBufSize_Cuda;
  ops->nvbufpack = N_VBufPack_Cuda;
  ops->nvbufunpack = N_VBufUnpack_Cuda;
  ops->nvprint = N_VPrint_Cuda;
  ops->nvprintfile = N_VPrintFile_Cuda;

  set_entries(ops, TOGGLE_ALL, true);
}

static SUNErrCode enable(N_Vector v, const char* function, Toggle toggle, sunbooleantype on) {
  const SUNErrCode code = gn_check_vector(v, function);
  if (code == SUN_SUCCESS) set_entries(v->ops, toggle, on != SUNFALSE);
  return code;
}

SUNErrCode N_VEnableFusedOps_Cuda(N_Vector v, sunbooleantype on) {
  return enable(v, __func__, TOGGLE_ALL, on);
}

#define DEFINE_TOGGLE(name, entry)                                   \
  SUNErrCode N_VEnable##name##_Cuda(N_Vector v, sunbooleantype on) { \
    return enable(v, __func__, TOGGLE_##name, on);                   \
  }
FOR_EACH_FUSED_OP(DEFINE_TOGGLE)
