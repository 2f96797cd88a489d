// The operations that do not communicate, and so only pass the local vectors on.
#include "nvector/cuda/fused.h"
#include "nvector/cuda/reduce_call.h"
#include "nvector/mpi/collective.h"
#include "nvector/mpi/vector.h"

// With a count under 1, no list is read, so there may be no operand to find the context by. But
// these functions are reached only through SUNDIALS's generic ones, which have taken the op table
// from the first entry of a list. That entry is therefore safe to read.
static GnCommContext* context_of_op_table(const GnOperands* operands) {
  const GnOperand* list = operands->z.form == GN_TABLE ? &operands->x : &operands->z;
  if (list->form == GN_ONE || !list->list || !gn_is_wrapper(list->list[0])) return NULL;
  return gn_distributed(list->list[0])->context;
}

// Returns success even after a failure, which the next reduction reports on all ranks together.
static SUNErrCode map(const char* function, GnMapOperation operation) {
  operation.operands.unwrap = gn_unwrap;
  const SUNErrCode code = gn_map_call(function, &operation);
  GnCommContext* context = gn_record_outcome(&operation.operands, code, false);
  if (!context) context = context_of_op_table(&operation.operands);
  if (!context) return code;
  gn_comm_fail_locally(context, code);
  // So that open requests overlap the caller's work. Without any, this thread calls no MPI
  // function.
  if (context->pending > 0) gn_advance_collectives();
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

// ---- Reductions of this rank's part

static GnReal reduce(const char* function, GnomonReduction kind, N_Vector first, N_Vector second,
                     N_Vector third) {
  GnReduceOperation operation = gn_single_reduction(kind, first, second, third);
  operation.operands.unwrap = gn_unwrap;
  GnReal result = (GnReal)NAN;
  (void)gn_record_outcome(&operation.operands, gn_reduce_call(function, operation, &result), false);
  return result;
}

static GnReal dot(N_Vector x, N_Vector y) {
  return reduce("N_VDotProdLocal", GNOMON_DOT_PROD, x, y, NULL);
}
static GnReal max_norm(N_Vector x) {
  return reduce("N_VMaxNormLocal", GNOMON_MAX_NORM, x, NULL, NULL);
}
static GnReal minimum(N_Vector x) { return reduce("N_VMinLocal", GNOMON_MIN, x, NULL, NULL); }
static GnReal l1_norm(N_Vector x) {
  return reduce("N_VL1NormLocal", GNOMON_L1_NORM, x, NULL, NULL);
}
static GnReal min_quotient(N_Vector x, N_Vector y) {
  return reduce("N_VMinQuotientLocal", GNOMON_MIN_QUOTIENT, x, y, NULL);
}
static GnReal squares(N_Vector x, N_Vector w) {
  return reduce("N_VWSqrSumLocal", GNOMON_WSQR_SUM, x, w, NULL);
}
static GnReal masked_squares(N_Vector x, N_Vector w, N_Vector id) {
  return reduce("N_VWSqrSumMaskLocal", GNOMON_WSQR_SUM_MASK, x, w, id);
}
static sunbooleantype inverse_test(N_Vector x, N_Vector z) {
  return reduce("N_VInvTestLocal", GNOMON_INV_TEST, x, z, NULL) == 1;
}
static sunbooleantype constraint_test(N_Vector c, N_Vector x, N_Vector m) {
  return reduce("N_VConstrMaskLocal", GNOMON_CONSTR_MASK, c, x, m) == 1;
}

// ---- The local vector's data. Any other kind of vector has a NULL local vector, which is refused.

// Callers act on these codes, so they are returned, and the failure also goes to all ranks.
static SUNErrCode recorded(N_Vector v, SUNErrCode code) {
  if (gn_is_wrapper(v)) gn_comm_fail_locally(gn_distributed(v)->context, code);
  return code;
}

static SUNErrCode size(N_Vector v, sunindextype* bytes) {
  return recorded(v, N_VBufSize_Cuda(gn_local_of(v), bytes));
}
static SUNErrCode pack(N_Vector v, void* buffer) {
  return recorded(v, N_VBufPack_Cuda(gn_local_of(v), buffer));
}
static SUNErrCode unpack(N_Vector v, void* buffer) {
  return recorded(v, N_VBufUnpack_Cuda(gn_local_of(v), buffer));
}

static sunindextype local_length(N_Vector v) { return N_VGetLength_Cuda(gn_local_of(v)); }
static GnReal* device_array(N_Vector v) { return N_VGetDeviceArrayPointer_Cuda(gn_local_of(v)); }
static void print(N_Vector v) { N_VPrint_Cuda(gn_local_of(v)); }
static void print_file(N_Vector v, FILE* file) { N_VPrintFile_Cuda(gn_local_of(v), file); }
#if GNOMON_SUNDIALS_HAS_DEVICE_SETTER
static void set_device_array(GnReal* a, N_Vector v) {
  N_VSetDeviceArrayPointer_Cuda(a, gn_local_of(v));
}
#endif

// The generic getter and setter do more than the _Cuda ones, for the sake of code that runs on the
// CPU.
static GnReal* host_array(N_Vector v) {
  return gn_comm_context_of(v, "N_VGetArrayPointer") ? N_VGetArrayPointer(gn_local_of(v)) : NULL;
}
static void set_host_array(GnReal* a, N_Vector v) {
  if (gn_comm_context_of(v, "N_VSetArrayPointer")) N_VSetArrayPointer(a, gn_local_of(v));
}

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
