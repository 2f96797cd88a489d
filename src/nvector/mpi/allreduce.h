// A reduction over all ranks, from its operands to its results. A rank whose own part fails still
// sends that news, so that no other is left waiting.
#pragma once

#include "nvector/cuda/reduce_call.h"
#include "nvector/mpi/vector.h"

// Reductions with up to this many results need no allocation for their partials.
enum { GN_SHORT_LIST = 64 };

typedef struct {
  const char* function;
  GnCommContext* context;
  GnPendingCollective collective;
  GnomonPartial room[GN_SHORT_LIST];
} GnAllreduce;

// Readies an exchange of `count` partials, which the caller fills. Fails, after reporting, only if
// this rank cannot take part at all.
SUNErrCode gn_allreduce_open(GnAllreduce* allreduce, const char* function, GnCommContext* context,
                             int count);

// Opens it, and begins the local reduction.
SUNErrCode gn_allreduce_begin(GnAllreduce* allreduce, const char* function,
                              GnReduceOperation operation);

// For one that has been posted: waits, and reports a failure on any rank. `results` may be NULL.
SUNErrCode gn_allreduce_end(GnAllreduce* allreduce, GnReal* results);

// Posts it, and ends it.
SUNErrCode gn_allreduce_now(GnAllreduce* allreduce, GnReal* results);

// Frees an open exchange that is not posted.
void gn_allreduce_close(GnAllreduce* allreduce);
