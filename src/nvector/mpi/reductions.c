// The op table's reductions over all ranks.
#include <stdlib.h>

#include "nvector/mpi/allreduce.h"

static SUNErrCode reduce(const char* function, GnReduceOperation operation, GnReal* results) {
  GnAllreduce allreduce;
  const SUNErrCode code = gn_allreduce_begin(&allreduce, function, operation);
  if (code != SUN_SUCCESS) return code;
  if (!results)
    gn_comm_fail(allreduce.context, gn_report(allreduce.context->sunctx, function,
                                              SUN_ERR_ARG_CORRUPT, "the array of results is NULL"));
  return gn_allreduce_now(&allreduce, results);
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

// ---- Single-buffer reductions
// A solver gathers local dot products in a buffer, and then has the buffer summed over the ranks.
// Summing the rounded values would make the result depend on the partition, so the communicator
// context caches the partial behind each address in the buffer.

static GnCachedPartial* find_cached(GnCommContext* context, const GnReal* address) {
  for (size_t k = 0; k < context->cache_size; k++)
    if (context->cache[k].address == address) return &context->cache[k];
  return NULL;
}

static void cache_partial(GnCommContext* context, const char* function, const GnReal* address,
                          GnomonPartial partial) {
  GnCachedPartial* cached = find_cached(context, address);
  if (!cached) {
    GnCachedPartial* cache = realloc(context->cache, (context->cache_size + 1) * sizeof *cache);
    if (!cache) {
      gn_comm_fail(context, gn_report(context->sunctx, function, SUN_ERR_MALLOC_FAIL,
                                      "no host memory for a local dot product"));
      return;
    }
    context->cache = cache;
    cached = &cache[context->cache_size++];
  }
  *cached = (GnCachedPartial){address, partial};
}

static SUNErrCode dot_multi_local(int count, N_Vector x, N_Vector* Y, GnReal* dots) {
  static const char function[] = "N_VDotProdMultiLocal";
  if (!dots)
    return gn_report(x ? x->sunctx : NULL, function, SUN_ERR_ARG_CORRUPT,
                     "the array of results is NULL");
  GnAllreduce allreduce;
  const SUNErrCode code = gn_allreduce_begin(
      &allreduce, function, gn_many_reductions(GNOMON_DOT_PROD, count, Y, NULL, x));
  if (code != SUN_SUCCESS) return code;
  GnCommContext* context = allreduce.context;
  GnPendingCollective* collective = &allreduce.collective;
  if (collective->local)
    gn_comm_fail(context, Gnomon_WaitForPartials(&collective->local, collective->partials));
  for (int j = 0; j < count; j++) {
    dots[j] = context->sticky_error == SUN_SUCCESS ? Gnomon_FinishPartial(collective->partials[j])
                                                   : (GnReal)NAN;
    if (context->sticky_error == SUN_SUCCESS)
      cache_partial(context, function, &dots[j], collective->partials[j]);
  }
  gn_allreduce_close(&allreduce);
  return SUN_SUCCESS;
}

static SUNErrCode dot_multi_all_reduce(int count, N_Vector x, GnReal* sums) {
  static const char function[] = "N_VDotProdMultiAllReduce";
  GnCommContext* context = gn_comm_context_of(x, function);
  if (!context) return SUN_ERR_ARG_WRONGTYPE;
  GnAllreduce allreduce;
  const SUNErrCode code = gn_allreduce_open(&allreduce, function, context, count);
  if (code != SUN_SUCCESS) return code;
  if (!sums)
    gn_comm_fail(context,
                 gn_report(context->sunctx, function, SUN_ERR_ARG_CORRUPT, "the buffer is NULL"));
  for (int j = 0; sums && j < count; j++) {
    GnCachedPartial* cached = find_cached(context, &sums[j]);
    const bool is_current = cached && Gnomon_FinishPartial(cached->partial) == sums[j];
    allreduce.collective.partials[j] =
        is_current ? cached->partial
                   : Gnomon_MakeSumPartial(sums[j], Gnomon_GetSums(gn_distributed(x)->local));
    if (cached) *cached = context->cache[--context->cache_size];
  }
  return gn_allreduce_now(&allreduce, sums);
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
