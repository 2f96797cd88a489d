// A call that reduces vectors.
#pragma once

#include "nvector/cuda/call.h"
#include "nvector/cuda/context/execute.h"
#include "nvector/cuda/kinds.h"

// As GnReduction, in vectors and without a limit on the count.
typedef struct {
  GnomonReduction kind;
  size_t count;
  const N_Vector *x, *y;
  N_Vector common, z;
} GnQuery;

// For a single result, from the arguments of its N_V function.
static inline GnQuery gn_query_of(GnomonReduction kind, const N_Vector arguments[3]) {
  if (kind == GNOMON_DOT_PROD) return (GnQuery){kind, 1, arguments + 1, NULL, arguments[0], NULL};
  N_Vector last = arguments[kind == GNOMON_INV_TEST ? 1 : 2];
  return (GnQuery){kind, 1, arguments, arguments + 1, last, last};
}

// For many results, before anything else: checks the count and the lists, and sets query->count.
// `output` is whatever the call writes to.
SUNErrCode gn_check_query(const char* function, GnQuery* query, int count, const void* output);

// Bad operands leave the results untouched. Any other failure makes them NaN.
SUNErrCode gn_reduce(const char* function, const GnQuery* query, GnReal* results);

// The same without the wait.
typedef struct {
  GnTotal* totals;     // room for one for each result
  GnPending* batches;  // zeroed, one for every GN_MAX_RESULTS; they may be begun even on failure
  GnScope scope;
  N_Vector lead;  // NULL if the operands were bad
} GnBegun;

SUNErrCode gn_begin_reduce(const char* function, const GnQuery* query, GnBegun* begun);
