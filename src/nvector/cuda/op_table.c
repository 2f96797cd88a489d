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
#if GNOMON_SUNDIALS_HAS_SPACE
  ops->nvspace = N_VSpace_Cuda;
#endif
  ops->nvgetlength = ops->nvgetlocallength = N_VGetLength_Cuda;
  ops->nvgetarraypointer = gn_generic_get_array;
  ops->nvgetdevicearraypointer = N_VGetDeviceArrayPointer_Cuda;
  ops->nvsetarraypointer = gn_generic_set_array;
#if GNOMON_SUNDIALS_HAS_DEVICE_SETTER
  ops->nvsetdevicearraypointer = N_VSetDeviceArrayPointer_Cuda;
#endif

  gn_fill_element_wise_ops(ops);
  gn_fill_reduction_ops(ops);

  ops->nvbufsize = N_VBufSize_Cuda;
  ops->nvbufpack = N_VBufPack_Cuda;
  ops->nvbufunpack = N_VBufUnpack_Cuda;
  ops->nvprint = N_VPrint_Cuda;
  ops->nvprintfile = N_VPrintFile_Cuda;

  set_entries(ops, TOGGLE_ALL, true);
}

static SUNErrCode enable(N_Vector v, const char* function, Toggle toggle, sunbooleantype on) {
  if (gn_is_wrapper(v))
    return gn_report(
        v->sunctx, function, SUN_ERR_ARG_WRONGTYPE,
        "the vector is an MPI vector, whose fused operations are always on: leave this call out");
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
