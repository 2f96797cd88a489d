// The host executor. It gives the bits of the CUDA executor's default policies, at any thread
// count, and cannot fail.
#pragma once

#include "record/record.h"

void gn_host_run(const GnRun* run);
void gn_host_reduce(const GnReduction* reduction, GnReal* results);
