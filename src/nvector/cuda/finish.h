// Turns the total of a reduction into the result that the caller gets.
#pragma once

#include "nvector/cuda/ir/work.h"

// How a total was formed, and from how many elements.
typedef struct {
  GnomonReduction kind;
  bool binned;
  bool max_norm;  // the kind is a WRMS norm, and the largest weighted magnitude takes its place
  size_t length;
} GnScope;

static inline GnKindTraits gn_scope_traits(GnScope scope) {
  if (!scope.max_norm) return gn_kind_traits(scope.kind);
  return (GnKindTraits){scope.kind == GNOMON_WRMS_NORM ? GN_WEIGHTED_MAX : GN_MASKED_MAX,
                        GN_TOTAL_ITSELF};
}

// At length 0 the total is not read.
static inline GnReal gn_finish(GnScope scope, const GnTotal* total) {
  const GnKindTraits kind = gn_scope_traits(scope);
  GnReal value = gn_combiner_traits(gn_combiner(kind.op)).empty_result;
  if (scope.length > 0) value = scope.binned ? gn_round_bins(&total->bins) : total->value;
  switch (kind.finish) {
  case GN_TOTAL_ITSELF: return value;
  case GN_ROOT: return GN_MATH(sqrt)(value);
  case GN_ROOT_OF_MEAN: return scope.length > 0 ? GN_MATH(sqrt)(value / (GnReal)scope.length) : 0;
  case GN_TRUE_IF_ZERO: return value == 0 ? 1 : 0;
  }
  __builtin_unreachable();
}
