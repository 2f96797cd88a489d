// A call that reduces vectors.
#pragma once

#include "ops/call.h"
#include "record/record.h"

// As GnReduction, in vectors and without a limit on the count.
typedef struct {
  GnReduceOp op;
  size_t count;
  const N_Vector *x, *y;
  N_Vector common, z;
  GnReal (*finish)(GnReal total, size_t length);  // NULL leaves the total as it is
} GnReduceRequest;

// Bad operands leave the results untouched. Any other failure makes them NaN.
SUNErrCode gn_reduce(const char* function, const GnReduceRequest* request, GnReal* results);
