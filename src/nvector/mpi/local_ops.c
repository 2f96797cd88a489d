// The operations that do not communicate, and so only pass the local vectors on.
#include "nvector/mpi/vector.h"

// Each also moves any open requests on, so that they overlap the caller's work.
static SUNErrCode conclude(GnDescent* d, SUNErrCode code) {
  if (d->team && d->team->open) gn_team_advance(d->team);
  return gn_ascend(d, code);
}

// ---- Element-wise

typedef struct {
  GnDescent descent;
  N_Vector x, y, z;
} Operands;

// Whether the local call may be made on the first `count` of these.
static bool find(Operands* o, const char* function, int count, N_Vector x, N_Vector y, N_Vector z) {
  gn_descend(&o->descent, function);
  o->x = gn_local(&o->descent, x);
  o->y = count > 1 ? gn_local(&o->descent, y) : NULL;
  o->z = count > 2 ? gn_local(&o->descent, z) : NULL;
  return gn_may_call(&o->descent);
}

static void done(Operands* o) { (void)conclude(&o->descent, SUN_SUCCESS); }

static void linear_sum(GnReal a, N_Vector x, GnReal b, N_Vector y, N_Vector z) {
  Operands o;
  if (find(&o, "N_VLinearSum", 3, x, y, z)) N_VLinearSum_Cuda(a, o.x, b, o.y, o.z);
  done(&o);
}

static void constant(GnReal c, N_Vector z) {
  Operands o;
  if (find(&o, "N_VConst", 1, z, NULL, NULL)) N_VConst_Cuda(c, o.x);
  done(&o);
}

static void product(N_Vector x, N_Vector y, N_Vector z) {
  Operands o;
  if (find(&o, "N_VProd", 3, x, y, z)) N_VProd_Cuda(o.x, o.y, o.z);
  done(&o);
}

static void quotient(N_Vector x, N_Vector y, N_Vector z) {
  Operands o;
  if (find(&o, "N_VDiv", 3, x, y, z)) N_VDiv_Cuda(o.x, o.y, o.z);
  done(&o);
}

static void scale(GnReal c, N_Vector x, N_Vector z) {
  Operands o;
  if (find(&o, "N_VScale", 2, x, z, NULL)) N_VScale_Cuda(c, o.x, o.y);
  done(&o);
}

static void absolute(N_Vector x, N_Vector z) {
  Operands o;
  if (find(&o, "N_VAbs", 2, x, z, NULL)) N_VAbs_Cuda(o.x, o.y);
  done(&o);
}

static void inverse(N_Vector x, N_Vector z) {
  Operands o;
  if (find(&o, "N_VInv", 2, x, z, NULL)) N_VInv_Cuda(o.x, o.y);
  done(&o);
}

static void add_const(N_Vector x, GnReal b, N_Vector z) {
  Operands o;
  if (find(&o, "N_VAddConst", 2, x, z, NULL)) N_VAddConst_Cuda(o.x, b, o.y);
  done(&o);
}

static void compare(GnReal c, N_Vector x, N_Vector z) {
  Operands o;
  if (find(&o, "N_VCompare", 2, x, z, NULL)) N_VCompare_Cuda(c, o.x, o.y);
  done(&o);
}

// ---- Fused and array operations

#define CALL(descent, call) conclude(descent, gn_may_call(descent) ? (call) : SUN_SUCCESS)

static SUNErrCode combination(int count, GnReal* c, N_Vector* X, N_Vector z) {
  GnDescent d;
  gn_descend(&d, "N_VLinearCombination");
  X = gn_locals(&d, X, count);
  z = gn_local(&d, z);
  return CALL(&d, N_VLinearCombination_Cuda(count, c, X, z));
}

static SUNErrCode scale_add(int count, GnReal* a, N_Vector x, N_Vector* Y, N_Vector* Z) {
  GnDescent d;
  gn_descend(&d, "N_VScaleAddMulti");
  x = gn_local(&d, x);
  Y = gn_locals(&d, Y, count);
  Z = gn_locals(&d, Z, count);
  return CALL(&d, N_VScaleAddMulti_Cuda(count, a, x, Y, Z));
}

static SUNErrCode sum_array(int count, GnReal a, N_Vector* X, GnReal b, N_Vector* Y, N_Vector* Z) {
  GnDescent d;
  gn_descend(&d, "N_VLinearSumVectorArray");
  X = gn_locals(&d, X, count);
  Y = gn_locals(&d, Y, count);
  Z = gn_locals(&d, Z, count);
  return CALL(&d, N_VLinearSumVectorArray_Cuda(count, a, X, b, Y, Z));
}

static SUNErrCode scale_array(int count, GnReal* c, N_Vector* X, N_Vector* Z) {
  GnDescent d;
  gn_descend(&d, "N_VScaleVectorArray");
  X = gn_locals(&d, X, count);
  Z = gn_locals(&d, Z, count);
  return CALL(&d, N_VScaleVectorArray_Cuda(count, c, X, Z));
}

static SUNErrCode const_array(int count, GnReal c, N_Vector* Z) {
  GnDescent d;
  gn_descend(&d, "N_VConstVectorArray");
  Z = gn_locals(&d, Z, count);
  return CALL(&d, N_VConstVectorArray_Cuda(count, c, Z));
}

static SUNErrCode scale_add_array(int count, int terms, GnReal* a, N_Vector* X, N_Vector** Y,
                                  N_Vector** Z) {
  GnDescent d;
  gn_descend(&d, "N_VScaleAddMultiVectorArray");
  X = gn_locals(&d, X, count);
  Y = gn_local_table(&d, Y, terms, count);
  Z = gn_local_table(&d, Z, terms, count);
  return CALL(&d, N_VScaleAddMultiVectorArray_Cuda(count, terms, a, X, Y, Z));
}

static SUNErrCode combination_array(int count, int terms, GnReal* c, N_Vector** X, N_Vector* Z) {
  GnDescent d;
  gn_descend(&d, "N_VLinearCombinationVectorArray");
  Z = gn_locals(&d, Z, count);
  X = gn_local_table(&d, X, terms, count);
  return CALL(&d, N_VLinearCombinationVectorArray_Cuda(count, terms, c, X, Z));
}

// ---- What concerns this rank alone. Any other kind of vector has no piece, and is refused.

static N_Vector piece(N_Vector v) { return gn_is_spread(v) ? gn_spread(v)->local : NULL; }

static GnReal dot(N_Vector x, N_Vector y) { return N_VDotProd_Cuda(piece(x), piece(y)); }
static GnReal max_norm(N_Vector x) { return N_VMaxNorm_Cuda(piece(x)); }
static GnReal minimum(N_Vector x) { return N_VMin_Cuda(piece(x)); }
static GnReal l1_norm(N_Vector x) { return N_VL1Norm_Cuda(piece(x)); }
static GnReal min_quotient(N_Vector x, N_Vector y) {
  return N_VMinQuotient_Cuda(piece(x), piece(y));
}
static GnReal squares(N_Vector x, N_Vector w) { return N_VWSqrSumLocal_Cuda(piece(x), piece(w)); }
static GnReal masked_squares(N_Vector x, N_Vector w, N_Vector id) {
  return N_VWSqrSumMaskLocal_Cuda(piece(x), piece(w), piece(id));
}
static sunbooleantype inverse_test(N_Vector x, N_Vector z) {
  return N_VInvTest_Cuda(piece(x), piece(z));
}
static sunbooleantype constraint_test(N_Vector c, N_Vector x, N_Vector m) {
  return N_VConstrMask_Cuda(piece(c), piece(x), piece(m));
}

static sunindextype local_length(N_Vector v) { return N_VGetLength_Cuda(piece(v)); }
static GnReal* host_array(N_Vector v) { return N_VGetHostArrayPointer_Cuda(piece(v)); }
static GnReal* device_array(N_Vector v) { return N_VGetDeviceArrayPointer_Cuda(piece(v)); }
static void set_host_array(GnReal* a, N_Vector v) { N_VSetHostArrayPointer_Cuda(a, piece(v)); }
static SUNErrCode size(N_Vector v, sunindextype* bytes) { return N_VBufSize_Cuda(piece(v), bytes); }
static SUNErrCode pack(N_Vector v, void* buffer) { return N_VBufPack_Cuda(piece(v), buffer); }
static SUNErrCode unpack(N_Vector v, void* buffer) { return N_VBufUnpack_Cuda(piece(v), buffer); }
static void print(N_Vector v) { N_VPrint_Cuda(piece(v)); }
static void print_file(N_Vector v, FILE* file) { N_VPrintFile_Cuda(piece(v), file); }
#if GNOMON_SUNDIALS_HAS_DEVICE_SETTER
static void set_device_array(GnReal* a, N_Vector v) { N_VSetDeviceArrayPointer_Cuda(a, piece(v)); }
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
