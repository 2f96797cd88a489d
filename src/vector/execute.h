// Hands a record to a family's executor at once, and counts what that does.
#pragma once

#include "record/program.h"
#include "vector/route.h"

GnStatus gn_execute_run(GnFamily* family, const GnRun* run, const GnLaunch* launch);

GnStatus gn_execute_reduction(const GnRoute* route, const GnReduction* reduction, GnReal* results);

// Whether the executor can run this reduction as the end of a program.
bool gn_can_fuse(const GnFamily* family, const GnReduction* reduction, const GnLaunch* launch);

// The last two arguments matter only if the program ends with a reduction.
GnStatus gn_execute_program(GnFamily* family, const GnProgram* program, const GnLaunch* launch,
                            bool managed, GnReal* results);
