// Results that can still be merged with those of other vectors.
#include "nvector/cuda/partials.h"

#include "nvector/cuda/vector.h"

typedef union {
  GnomonPartial opaque;
  struct {
    SUNErrCode failure;
    GnScope scope;
    union {
      GnTotal total;
      struct {
        GnReal largest;  // the total's value
        size_t index;    // of the first element that has it, or GN_NO_INDEX
      } located;         // for the max norm
    };
  } open;
} Partial;
_Static_assert(sizeof(Partial) == sizeof(GnomonPartial), "the public struct has room");

GnomonPartial gn_make_partial(GnScope scope, const GnTotal* total) {
  Partial partial = {.opaque = {0}};  // padding too, since the bytes may be sent
  partial.open.scope.kind = scope.kind;
  partial.open.scope.binned = scope.binned;
  partial.open.scope.max_norm = scope.max_norm;
  partial.open.scope.length = scope.length;
  if (scope.length > 0 && scope.binned)
    partial.open.total.bins = total->bins;
  else if (!scope.binned)
    partial.open.total.value =
        scope.length > 0 ? total->value : gn_identity(gn_combiner(gn_scope_traits(scope).op));
  if (scope.max_norm) partial.open.located.index = GN_NO_INDEX;
  return partial.opaque;
}

GnomonPartial gn_with_index(GnomonPartial partial, size_t index) {
  Partial p = {partial};
  p.open.located.index = index;
  return p.opaque;
}

size_t gn_index_of(GnomonPartial partial) { return (Partial){partial}.open.located.index; }

GnomonPartial Gnomon_MakeSumPartial(sunrealtype value, GnomonSums sums) {
  if (!gn_is_sums(sums)) return (GnomonPartial){.failure = SUN_ERR_ARG_OUTOFRANGE};
  GnTotal total = {.bins = {{0}}};
  total.value = value;
  if (sums == GNOMON_SUMS_BINNED) {
    GnBinAccumulator accumulator = {0};
    gn_accumulate_terms(&accumulator, &(double){value}, 1);
    total.bins = gn_bins_of(&accumulator);
  }
  return gn_make_partial((GnScope){GNOMON_DOT_PROD, sums == GNOMON_SUMS_BINNED, false, 1}, &total);
}

static SUNErrCode failure_of(const Partial* partial) {
  if (partial->open.failure != SUN_SUCCESS) return partial->open.failure;
  return gn_is_kind(partial->open.scope.kind) ? SUN_SUCCESS : SUN_ERR_ARG_CORRUPT;
}

// The elements of `right` follow those of `left`, which therefore wins a tie.
static size_t merged_index(const Partial* left, const Partial* right) {
  const GnReal first = left->open.located.largest;
  const GnReal second = right->open.located.largest;
  const bool right_wins = left->open.scope.length == 0 || (!isnan(first) && !(second <= first));
  if (!right_wins) return left->open.located.index;
  const size_t index = right->open.located.index;
  return index == GN_NO_INDEX ? index : left->open.scope.length + index;
}

GnomonPartial Gnomon_MergePartials(GnomonPartial left, GnomonPartial right) {
  const Partial a = {left};
  const Partial b = {right};
  GnScope scope = a.open.scope;
  SUNErrCode failure = failure_of(&a) != SUN_SUCCESS ? failure_of(&a) : failure_of(&b);
  if (failure == SUN_SUCCESS &&
      (scope.kind != b.open.scope.kind || scope.binned != b.open.scope.binned ||
       scope.max_norm != b.open.scope.max_norm))
    failure = SUN_ERR_ARG_INCOMPATIBLE;
  if (failure != SUN_SUCCESS) return (GnomonPartial){.failure = failure};

  GnTotal total = {.bins = {{0}}};
  if (scope.binned)
    total.bins = gn_merge_bins(&a.open.total.bins, &b.open.total.bins);
  else
    total.value =
        gn_combine(gn_combiner(gn_scope_traits(scope).op), a.open.total.value, b.open.total.value);
  scope.length += b.open.scope.length;
  const GnomonPartial merged = gn_make_partial(scope, &total);
  return scope.max_norm ? gn_with_index(merged, merged_index(&a, &b)) : merged;
}

sunrealtype Gnomon_FinishPartial(GnomonPartial partial) {
  const Partial p = {partial};
  return failure_of(&p) == SUN_SUCCESS ? gn_finish(p.open.scope, &p.open.total) : (GnReal)NAN;
}
