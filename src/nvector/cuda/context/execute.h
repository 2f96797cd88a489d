// Hands a record to a family's executor at once, and counts what that does.
#pragma once

#include "nvector/cuda/context/family.h"
#include "nvector/cuda/device/pending.h"
#include "nvector/cuda/ir/program.h"
#include "nvector/cuda/ir/scatter.h"

GnStatus gn_execute_run(GnFamily* family, const GnRun* run, const GnLaunch* launch);
GnStatus gn_execute_program(GnFamily* family, const GnProgram* program, const GnLaunch* launch);

// Whether the executor can run this reduction as the end of a program.
bool gn_can_fuse(const GnRoute* route, const GnReduction* reduction);

// Begins a reduction, which the host executor also completes. `program`, unless NULL, is one that
// ends with it. `pending` must have its totals and be otherwise zeroed.
GnStatus gn_execute_reduction(const GnRoute* route, const GnProgram* program,
                              const GnReduction* reduction, GnPending* pending);

// Adds nothing if it finds a stray index. It provides the copies.
GnStatus gn_execute_scatter(const GnRoute* route, GnScatter* scatter, GnStray* stray);
