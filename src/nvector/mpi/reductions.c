// The op table's reductions over all ranks.
#include <stdlib.h>

#include "nvector/mpi/exchange.h"

static SUNErrCode reduce(const char* function, GnReduceOperation operation, GnReal* results) {
  GnExchange exchange;
  const SUNErrCode code = gn_exchange_begin(&exchange, function, operation);
  if (code != SUN_SUCCESS) return code;
  if (!results)
    gn_team_fail(exchange.team, gn_report(exchange.team->sunctx, function, SUN_ERR_ARG_CORRUPT,
                                          "the array of results is NULL"));
  return gn_exchange_now(&exchange, results);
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
// A solver gathers local dot products in a buffer, and then has the buffer summed. Rounded values
// would let the partition show, so the team notes the partial behind each place in the buffer.

static GnNote* note_of(GnTeam* team, const GnReal* place) {
  for (size_t k = 0; k < team->note_count; k++)
    if (team->notes[k].place == place) return &team->notes[k];
  return NULL;
}

static void take_note(GnTeam* team, const char* function, const GnReal* place,
                      GnomonPartial partial) {
  GnNote* note = note_of(team, place);
  if (!note) {
    GnNote* notes = realloc(team->notes, (team->note_count + 1) * sizeof *notes);
    if (!notes) {
      gn_team_fail(team, gn_report(team->sunctx, function, SUN_ERR_MALLOC_FAIL,
                                   "no host memory for a local dot product"));
      return;
    }
    team->notes = notes;
    note = &notes[team->note_count++];
  }
  *note = (GnNote){place, partial};
}

static SUNErrCode dot_multi_local(int count, N_Vector x, N_Vector* Y, GnReal* dots) {
  static const char function[] = "N_VDotProdMultiLocal";
  if (!dots)
    return gn_report(x ? x->sunctx : NULL, function, SUN_ERR_ARG_CORRUPT,
                     "the array of results is NULL");
  GnExchange exchange;
  const SUNErrCode code = gn_exchange_begin(&exchange, function,
                                            gn_many_reductions(GNOMON_DOT_PROD, count, Y, NULL, x));
  if (code != SUN_SUCCESS) return code;
  GnTeam* team = exchange.team;
  GnMessage* message = &exchange.message;
  if (message->local)
    gn_team_fail(team, Gnomon_WaitForPartials(&message->local, message->partials));
  for (int j = 0; j < count; j++) {
    dots[j] =
        team->failure == SUN_SUCCESS ? Gnomon_FinishPartial(message->partials[j]) : (GnReal)NAN;
    if (team->failure == SUN_SUCCESS) take_note(team, function, &dots[j], message->partials[j]);
  }
  gn_exchange_close(&exchange);
  return SUN_SUCCESS;
}

static SUNErrCode dot_multi_all_reduce(int count, N_Vector x, GnReal* sums) {
  static const char function[] = "N_VDotProdMultiAllReduce";
  GnTeam* team = gn_team_of(x, function);
  if (!team) return SUN_ERR_ARG_WRONGTYPE;
  GnExchange exchange;
  const SUNErrCode code = gn_exchange_open(&exchange, function, team, count);
  if (code != SUN_SUCCESS) return code;
  if (!sums)
    gn_team_fail(team,
                 gn_report(team->sunctx, function, SUN_ERR_ARG_CORRUPT, "the buffer is NULL"));
  for (int j = 0; sums && j < count; j++) {
    GnNote* note = note_of(team, &sums[j]);
    const bool is_current = note && Gnomon_FinishPartial(note->partial) == sums[j];
    exchange.message.partials[j] =
        is_current ? note->partial
                   : Gnomon_MakeSumPartial(sums[j], Gnomon_GetSums(gn_spread(x)->local));
    if (note) *note = team->notes[--team->note_count];
  }
  return gn_exchange_now(&exchange, sums);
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
