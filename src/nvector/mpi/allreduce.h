// An allreduce is a reduction over all ranks, from its operands to its results. A rank whose local
// reduction fails still takes part, and sends the failure, so that no other rank is left waiting.
#pragma once

#include "nvector/cuda/reduce_call.h"
#include "nvector/mpi/collective.h"
#include "nvector/mpi/vector.h"

// Reductions with up to this many results need no allocation for their partials.
enum { GN_SHORT_LIST = 64 };

typedef struct {
  GnPendingCollective collective;  // its context is NULL while the allreduce is closed
  GnomonPartial room[GN_SHORT_LIST];
} GnAllreduce;

// Declares a closed allreduce, which is closed again when it goes out of scope.
#define GN_ALLREDUCE(name)                         \
  GnAllreduce name GN_CLEANUP(gn_allreduce_close); \
  (name).collective.context = NULL

// Opens an allreduce of `count` partials, which the caller fills. It fails, after reporting, only
// if this rank cannot take part at all.
SUNErrCode gn_allreduce_open(GnAllreduce* allreduce, const char* function, GnCommContext* context,
                             int count);

// Opens it, and begins the local reduction that will fill its partials.
SUNErrCode gn_allreduce_begin(GnAllreduce* allreduce, const char* function,
                              GnReduceOperation operation);

// For one whose collective is complete: gives the results, unless that is NULL, and reports a
// failure on any rank.
SUNErrCode gn_allreduce_finish(const GnAllreduce* allreduce, const char* function, GnReal* results);

// Runs the collective, and then does the same.
SUNErrCode gn_allreduce_now(GnAllreduce* allreduce, const char* function, GnReal* results);

// The `merge` of GnWrapperOps. At least one operand is an MPI vector.
SUNErrCode gn_allreduce_partial(const char* function, const GnOperands* operands,
                                GnomonPartial* partial);

// Its collective must not be pending.
void gn_allreduce_close(GnAllreduce* allreduce);
