// The one seam between entry points and executors, where a record runs or is deferred. A failure
// lands in call->status.
#pragma once

#include "ops/call.h"
#include "record/record.h"

void gn_submit_run(GnCall* call, const GnRun* run);
void gn_submit_reduction(GnCall* call, const GnReduction* reduction, GnReal* results);
