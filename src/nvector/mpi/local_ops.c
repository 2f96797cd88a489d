// The operations that do not communicate, and so only pass the local vectors on.
#include "nvector/cuda/fused.h"
#include "nvector/mpi/vector.h"

// Returns success even after a failure, which the next reduction reports on all ranks together.
static SUNErrCode map(const char* function, GnMapOperation operation) {
  operation.operands.unwrap = gn_unwrap;
  const SUNErrCode code = gn_map_call(function, &operation);
  GnCommContext* context = gn_comm_context_of_operands(&operation.operands);
  if (!context) return code;
  gn_comm_advance(context);  // so that open requests overlap the caller's work
  gn_comm_fail_locally(context, code);
  return SUN_SUCCESS;
}

// ---- Element-wise

static void linear_sum(GnReal a, N_Vector x, GnReal b, N_Vector y, N_Vector z) {
  map("N_VLinearSum", gn_element_wise(GN_LINEAR_SUM, a, x, b, y, z));
}
static void constant(GnReal c, N_Vector z) {
  map("N_VConst", gn_element_wise(GN_CONST, c, NULL, 0, NULL, z));
}
static void product(N_Vector x, N_Vector y, N_Vector z) {
  map("N_VProd", gn_element_wise(GN_PRODUCT, 0, x, 0, y, z));
}
static void quotient(N_Vector x, N_Vector y, N_Vector z) {
  map("N_VDiv", gn_element_wise(GN_QUOTIENT, 0, x, 0, y, z));
}
static void scale(GnReal c, N_Vector x, N_Vector z) {
  map("N_VScale", gn_element_wise(GN_SCALE, c, x, 0, NULL, z));
}
static void absolute(N_Vector x, N_Vector z) {
  map("N_VAbs", gn_element_wise(GN_ABS, 0, x, 0, NULL, z));
}
static void inverse(N_Vector x, N_Vector z) {
  map("N_VInv", gn_element_wise(GN_INVERSE, 0, x, 0, NULL, z));
}
static void add_const(N_Vector x, GnReal b, N_Vector z) {
  map("N_VAddConst", gn_element_wise(GN_ADD_CONST, b, x, 0, NULL, z));
}
static void compare(GnReal c, N_Vector x, N_Vector z) {
  map("N_VCompare", gn_element_wise(GN_COMPARE, c, x, 0, NULL, z));
}

// ---- Fused and array operations

static SUNErrCode combination(int count, GnReal* c, N_Vector* X, N_Vector z) {
  return map("N_VLinearCombination", gn_linear_combination(count, c, X, z));
}
static SUNErrCode scale_add(int count, GnReal* a, N_Vector x, N_Vector* Y, N_Vector* Z) {
  return map("N_VScaleAddMulti", gn_scale_add_multi(count, a, x, Y, Z));
}
static SUNErrCode sum_array(int count, GnReal a, N_Vector* X, GnReal b, N_Vector* Y, N_Vector* Z) {
  return map("N_VLinearSumVectorArray", gn_linear_sum_array(count, a, X, b, Y, Z));
}
static SUNErrCode scale_array(int count, GnReal* c, N_Vector* X, N_Vector* Z) {
  return map("N_VScaleVectorArray", gn_scale_array(count, c, X, Z));
}
static SUNErrCode const_array(int count, GnReal c, N_Vector* Z) {
  return map("N_VConstVectorArray", gn_const_array(count, c, Z));
}
static SUNErrCode scale_add_array(int count, int terms, GnReal* a, N_Vector* X, N_Vector** Y,
                                  N_Vector** Z) {
  return map("N_VScaleAddMultiVectorArray", gn_scale_add_multi_array(count, terms, a, X, Y, Z));
}
static SUNErrCode combination_array(int count, int terms, GnReal* c, N_Vector** X, N_Vector* Z) {
  return map("N_VLinearCombinationVectorArray", gn_linear_combination_array(count, terms, c, X, Z));
}

// ---- Operations on this rank alone. Any other kind of vector unwraps to NULL, and is refused.

static N_Vector local_of(N_Vector v) {
  return gn_is_distributed(v) ? gn_distributed(v)->local : NULL;
}

static GnReal dot(N_Vector x, N_Vector y) { return N_VDotProd_Cuda(local_of(x), local_of(y)); }
static GnReal max_norm(N_Vector x) { return N_VMaxNorm_Cuda(local_of(x)); }
static GnReal minimum(N_Vector x) { return N_VMin_Cuda(local_of(x)); }
static GnReal l1_norm(N_Vector x) { return N_VL1Norm_Cuda(local_of(x)); }
static GnReal min_quotient(N_Vector x, N_Vector y) {
  return N_VMinQuotient_Cuda(local_of(x), local_of(y));
}
static GnReal squares(N_Vector x, N_Vector w) {
  return N_VWSqrSumLocal_Cuda(local_of(x), local_of(w));
}
static GnReal masked_squares(N_Vector x, N_Vector w, N_Vector id) {
  return N_VWSqrSumMaskLocal_Cuda(local_of(x), local_of(w), local_of(id));
}
static sunbooleantype inverse_test(N_Vector x, N_Vector z) {
  return N_VInvTest_Cuda(local_of(x), local_of(z));
}
static sunbooleantype constraint_test(N_Vector c, N_Vector x, N_Vector m) {
  return N_VConstrMask_Cuda(local_of(c), local_of(x), local_of(m));
}

static sunindextype local_length(N_Vector v) { return N_VGetLength_Cuda(local_of(v)); }
static GnReal* host_array(N_Vector v) { return N_VGetHostArrayPointer_Cuda(local_of(v)); }
static GnReal* device_array(N_Vector v) { return N_VGetDeviceArrayPointer_Cuda(local_of(v)); }
static void set_host_array(GnReal* a, N_Vector v) { N_VSetHostArrayPointer_Cuda(a, local_of(v)); }
static SUNErrCode size(N_Vector v, sunindextype* bytes) {
  return N_VBufSize_Cuda(local_of(v), bytes);
}
static SUNErrCode pack(N_Vector v, void* buffer) { return N_VBufPack_Cuda(local_of(v), buffer); }
static SUNErrCode unpack(N_Vector v, void* buffer) {
  return N_VBufUnpack_Cuda(local_of(v), buffer);
}
static void print(N_Vector v) { N_VPrint_Cuda(local_of(v)); }
static void print_file(N_Vector v, FILE* file) { N_VPrintFile_Cuda(local_of(v), file); }
#if GNOMON_SUNDIALS_HAS_DEVICE_SETTER
static void set_device_array(GnReal* a, N_Vector v) {
  N_VSetDeviceArrayPointer_Cuda(a, local_of(v));
}
#endif

void gn_fill_local_ops(N_Vector_Ops ops) {
  ops->nvlinearsum = linear_sum;
  ops->nvconst = constant;
  ops->nvprod = product;
  ops->nvdiv = quotient;
  ops->nvscale = scale;
  ops->nvabs = absolute;
  ops->nvinv = inverse;
  ops->nvaddconst = add_const;
  ops->nvcompare = compare;

  ops->nvlinearcombination = combination;
  ops->nvscaleaddmulti = scale_add;
  ops->nvlinearsumvectorarray = sum_array;
  ops->nvscalevectorarray = scale_array;
  ops->nvconstvectorarray = const_array;
  ops->nvscaleaddmultivectorarray = scale_add_array;
  ops->nvlinearcombinationvectorarray = combination_array;

  ops->nvdotprodlocal = dot;
  ops->nvmaxnormlocal = max_norm;
  ops->nvminlocal = minimum;
  ops->nvl1normlocal = l1_norm;
  ops->nvminquotientlocal = min_quotient;
  ops->nvwsqrsumlocal = squares;
  ops->nvwsqrsummasklocal = masked_squares;
  ops->nvinvtestlocal = inverse_test;
  ops->nvconstrmasklocal = constraint_test;

  ops->nvgetlocallength = local_length;
  ops->nvgetarraypointer = host_array;
  ops->nvgetdevicearraypointer = device_array;
  ops->nvsetarraypointer = set_host_array;
#if GNOMON_SUNDIALS_HAS_DEVICE_SETTER
  ops->nvsetdevicearraypointer = set_device_array;
#endif
  ops->nvbufsize = size;
  ops->nvbufpack = pack;
  ops->nvbufunpack = unpack;
  ops->nvprint = print;
  ops->nvprintfile = print_file;
}
