#include "ops/submit.h"

#include "defer/queue.h"
#include "vector/execute.h"

static GnDeferral deferral_of(const GnCall* call) {
  return (GnDeferral){.launch = &call->launch,
                      .may_overlap = call->any_given,
                      .exposed = call->any_exposed || call->any_given,
                      .managed = call->any_managed};
}

void gn_submit_run(GnCall* call, const GnRun* run) {
  GnFamily* family = gn_family(call->lead);
  call->status = gn_call_is_deferred(call) ? gn_queue_run(family, run, deferral_of(call))
                                           : gn_execute_run(family, run, &call->launch);
}

void gn_submit_reduction(GnCall* call, const GnReduction* reduction, GnReal* results) {
  GnFamily* family = gn_family(call->lead);
  call->status =
      gn_call_is_deferred(call)
          ? gn_queue_reduction(family, reduction, deferral_of(call), results)
          : gn_execute_reduction(family, reduction, &call->launch, call->any_managed, results);
}
