// An allreduce is a reduction over all ranks, from its operands to its results. A rank whose local
// reduction fails still takes part, and sends the failure, so that no other rank is left waiting.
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

// Prepares an allreduce of `count` partials, which the caller fills. It fails, after reporting,
// only if this rank cannot take part at all.
SUNErrCode gn_allreduce_open(GnAllreduce* allreduce, const char* function, GnCommContext* context,
                             int count);

// Opens the allreduce, and begins the local reduction that will fill its partials.
SUNErrCode gn_allreduce_begin(GnAllreduce* allreduce, const char* function,
                              GnReduceOperation operation);

// For an allreduce whose collective has been posted: waits for it, reports a failure on any rank,
// and closes it. `results` may be NULL.
SUNErrCode gn_allreduce_end(GnAllreduce* allreduce, GnReal* results);

// Posts the collective, and ends the allreduce.
SUNErrCode gn_allreduce_now(GnAllreduce* allreduce, GnReal* results);

// Frees an open allreduce whose collective is not pending.
void gn_allreduce_close(GnAllreduce* allreduce);
