// The op table's reductions over all ranks.
#include "nvector/cuda/vector.h"
#include "nvector/mpi/allreduce.h"
#include "nvector/mpi/partial_cache.h"

static void check_results(GnCommContext* context, const char* function, const GnReal* results) {
  if (!results)
    gn_comm_fail_locally(context, gn_report(context->sunctx, function, SUN_ERR_ARG_CORRUPT,
                                            "the array of results is NULL"));
}

static SUNErrCode reduce(const char* function, GnReduceOperation operation, GnReal* results) {
  GN_ALLREDUCE(allreduce);
  const SUNErrCode code = gn_allreduce_begin(&allreduce, function, operation);
  if (code != SUN_SUCCESS) return code;
  check_results(allreduce.collective.context, function, results);
  return gn_allreduce_now(&allreduce, function, results);
}

static GnReal one(const char* function, GnomonReduction kind, N_Vector first, N_Vector second,
                  N_Vector third) {
  GnReal result = (GnReal)NAN;
  (void)reduce(function, gn_single_reduction(kind, first, second, third), &result);
  return result;
}

static GnReal dot(N_Vector x, N_Vector y) { return one("N_VDotProd", GNOMON_DOT_PROD, x, y, NULL); }
static GnReal max_norm(N_Vector x) { return one("N_VMaxNorm", GNOMON_MAX_NORM, x, NULL, NULL); }
static GnReal minimum(N_Vector x) { return one("N_VMin", GNOMON_MIN, x, NULL, NULL); }
static GnReal l1_norm(N_Vector x) { return one("N_VL1Norm", GNOMON_L1_NORM, x, NULL, NULL); }
static GnReal wl2_norm(N_Vector x, N_Vector w) {
  return one("N_VWL2Norm", GNOMON_WL2_NORM, x, w, NULL);
}
static GnReal wrms_norm(N_Vector x, N_Vector w) {
  if (gn_knows_norm(gn_local_of(x), w)) return gn_private(gn_local_of(x))->known_norm.value;
  return one("N_VWrmsNorm", GNOMON_WRMS_NORM, x, w, NULL);
}
static GnReal wrms_mask(N_Vector x, N_Vector w, N_Vector id) {
  return one("N_VWrmsNormMask", GNOMON_WRMS_NORM_MASK, x, w, id);
}
static GnReal min_quotient(N_Vector x, N_Vector y) {
  return one("N_VMinQuotient", GNOMON_MIN_QUOTIENT, x, y, NULL);
}
static sunbooleantype inverse_test(N_Vector x, N_Vector z) {
  return one("N_VInvTest", GNOMON_INV_TEST, x, z, NULL) == 1;
}
static sunbooleantype constraint_test(N_Vector c, N_Vector x, N_Vector m) {
  return one("N_VConstrMask", GNOMON_CONSTR_MASK, c, x, m) == 1;
}

static SUNErrCode dot_multi(int count, N_Vector x, N_Vector* Y, GnReal* dots) {
  return reduce("N_VDotProdMulti", gn_many_reductions(GNOMON_DOT_PROD, count, Y, NULL, x), dots);
}

static SUNErrCode wrms_array(int count, N_Vector* X, N_Vector* W, GnReal* norms) {
  return reduce("N_VWrmsNormVectorArray", gn_many_reductions(GNOMON_WRMS_NORM, count, X, W, NULL),
                norms);
}

static SUNErrCode wrms_mask_array(int count, N_Vector* X, N_Vector* W, N_Vector id, GnReal* norms) {
  return reduce("N_VWrmsNormMaskVectorArray",
                gn_many_reductions(GNOMON_WRMS_NORM_MASK, count, X, W, id), norms);
}

// ---- Single-buffer reductions. Only binned sums need the cache: an ordered partial is its value.

static bool is_binned(N_Vector x) { return Gnomon_GetSums(x) == GNOMON_SUMS_BINNED; }

// Like every operation that does not communicate, it returns success on an MPI vector.
static SUNErrCode dot_multi_local(int count, N_Vector x, N_Vector* Y, GnReal* dots) {
  static const char function[] = "N_VDotProdMultiLocal";
  GN_ALLREDUCE(allreduce);
  const SUNErrCode code = gn_allreduce_begin(
      &allreduce, function, gn_many_reductions(GNOMON_DOT_PROD, count, Y, NULL, x));
  if (code != SUN_SUCCESS) {
    if (!gn_is_wrapper(x)) return code;
    gn_comm_fail_locally(gn_distributed(x)->context, code);
    return SUN_SUCCESS;
  }
  GnCommContext* context = allreduce.collective.context;
  const GnomonPartial* partials = allreduce.collective.partials;
  check_results(context, function, dots);
  gn_collective_fill(&allreduce.collective);
  for (int j = 0; dots && j < count; j++) {
    const bool failed = gn_comm_error(context) != SUN_SUCCESS;
    dots[j] = failed ? (GnReal)NAN : Gnomon_FinishPartial(partials[j]);
    if (!failed && is_binned(x) && !gn_cache_put(&context->cached_partials, &dots[j], partials[j]))
      gn_comm_fail_locally(context, gn_report(context->sunctx, function, SUN_ERR_MALLOC_FAIL,
                                              "no host memory for a local dot product"));
  }
  return SUN_SUCCESS;
}

static SUNErrCode dot_multi_all_reduce(int count, N_Vector x, GnReal* sums) {
  static const char function[] = "N_VDotProdMultiAllReduce";
  GnCommContext* context = gn_comm_context_of(x, function);
  if (!context) return SUN_ERR_ARG_WRONGTYPE;
  GN_ALLREDUCE(allreduce);
  const SUNErrCode code = gn_allreduce_open(&allreduce, function, context, count);
  if (code != SUN_SUCCESS) return code;
  check_results(context, function, sums);
  for (int j = 0; sums && j < count; j++) {
    GnomonPartial* partial = &allreduce.collective.partials[j];
    if (!gn_cache_take(&context->cached_partials, &sums[j], partial) || !is_binned(x))
      *partial = Gnomon_MakeSumPartial(sums[j], Gnomon_GetSums(x));
  }
  return gn_allreduce_now(&allreduce, function, sums);
}

void gn_fill_reductions(N_Vector_Ops ops) {
  ops->nvdotprod = dot;
  ops->nvmaxnorm = max_norm;
  ops->nvmin = minimum;
  ops->nvl1norm = l1_norm;
  ops->nvwl2norm = wl2_norm;
  ops->nvwrmsnorm = wrms_norm;
  ops->nvwrmsnormmask = wrms_mask;
  ops->nvminquotient = min_quotient;
  ops->nvinvtest = inverse_test;
  ops->nvconstrmask = constraint_test;
  ops->nvdotprodmulti = dot_multi;
  ops->nvwrmsnormvectorarray = wrms_array;
  ops->nvwrmsnormmaskvectorarray = wrms_mask_array;
  ops->nvdotprodmultilocal = dot_multi_local;
  ops->nvdotprodmultiallreduce = dot_multi_all_reduce;
}
