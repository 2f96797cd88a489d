// The host executor. It gives the bits of the CUDA executor's default policies, at any thread
// count, and cannot fail.
#pragma once

#include "record/program.h"

void gn_host_run(const GnRun* run);
void gn_host_reduce(const GnReduction* reduction, GnReal* results);

// One sweep, which includes the program's reduction if it has one.
void gn_host_run_program(const GnProgram* program, GnReal* results);
