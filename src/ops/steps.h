// A call that writes vectors, described as the single steps that it equals:
//
//   GnSteps steps;
//   for (gn_steps_begin(&steps, __func__); gn_steps_next_pass(&steps);)
//     for (...) gn_step(&steps, GN_LINEAR_SUM, a, x, b, y, z);
#pragma once

#include "ops/call.h"
#include "record/record.h"

typedef struct {
  GnCall call;
  size_t count;
  GnStep pending[GN_MAX_STEPS];
} GnSteps;

static inline void gn_steps_begin(GnSteps* steps, const char* function) {
  steps->call = gn_call(function, GN_STREAMING_POLICY);
  steps->count = 0;  // the rest is 4 KB, and is written before it is read
}

bool gn_steps_next_pass(GnSteps* steps);

// z = op(a, x, b, y). Operands that the formula does not read are ignored.
void gn_step(GnSteps* steps, GnMapOp op, GnReal a, N_Vector x, GnReal b, N_Vector y, N_Vector z);
