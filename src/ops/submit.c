#include "ops/submit.h"

#include "cuda/executor.h"
#include "host/executor.h"

void gn_submit_run(GnCall* call, const GnRun* run) {
  if (call->on_gpu)
    call->status = gn_cuda_run(run, &call->launch);
  else
    gn_host_run(run);
}

void gn_submit_reduction(GnCall* call, const GnReduction* reduction, GnReal* results) {
  if (call->on_gpu)
    call->status = gn_cuda_reduce(reduction, &call->launch, &gn_family(call->lead)->pool,
                                  call->any_managed, results);
  else
    gn_host_reduce(reduction, results);
}
