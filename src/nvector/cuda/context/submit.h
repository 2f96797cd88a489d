// The one seam between entry points and executors, where a record runs or is deferred.
#pragma once

#include "nvector/cuda/context/execute.h"
#include "nvector/cuda/context/queue.h"

static inline GnStatus gn_submit_run(const GnRoute* route, const GnRun* run) {
  return route->deferred ? gn_queue_run(route, run)
                         : gn_execute_run(route->family, run, &route->launch);
}

static inline GnStatus gn_submit_reduction(const GnRoute* route, const GnReduction* reduction,
                                           GnPending* pending) {
  return route->deferred ? gn_queue_reduction(route, reduction, pending)
                         : gn_execute_reduction(route, NULL, reduction, pending);
}
