// The host executor. It gives the bits of the CUDA executor's default policies, at any thread
// count, and cannot fail.
#pragma once

#include "nvector/cuda/ir/program.h"
#include "nvector/cuda/ir/scatter.h"

void gn_host_run(const GnRun* run);
void gn_host_reduce(const GnReduction* reduction, GnTotal* totals);

// One sweep, which includes the program's reduction if it has one.
void gn_host_run_program(const GnProgram* program, GnTotal* totals);

GnStray gn_host_find_stray(const GnScatter* scatter);
void gn_host_scatter(const GnScatter* scatter);
