// A call that writes vectors, described as the single steps that it equals:
//
//   GnSteps steps;
//   for (gn_steps_begin(&steps, __func__); gn_steps_next_pass(&steps);)
//     for (...) gn_step(&steps, GN_LINEAR_SUM, a, x, b, y, z);
//   return steps.outcome;
//
// The first pass tries the short cut, and is usually the only one.
#pragma once

#include "common/trace.h"
#include "nvector/cuda/call.h"
#include "nvector/cuda/ir/record.h"
#include "nvector/cuda/routine.h"

typedef struct {
  const char* function;
  SUNErrCode outcome;
  enum { GN_STEPS_NEW, GN_STEPS_ROUTINE, GN_STEPS_IN_FULL } way;
  GnRoute route;
  GnRoutine routine;
  size_t count;

  // These 4 KB are written before they are read.
  GnStep pending[GN_MAX_STEPS];
  GnCall call;
} GnSteps;

// ---- The way through the passes of ops/call.h

// `so_far` is a failure if the short cut tried to run the call and could not.
void gn_steps_begin_in_full(GnSteps* steps, const char* function, GnStatus so_far);
bool gn_steps_next_full_pass(GnSteps* steps);
void gn_step_in_full(GnSteps* steps, GnMapOp op, GnReal a, N_Vector x, GnReal b, N_Vector y,
                     N_Vector z);

// ---- For entry points

GN_INLINE void gn_steps_begin(GnSteps* steps, const char* function) {
  gn_trace_begin(function);
  steps->function = function;
  steps->outcome = SUN_SUCCESS;
  steps->way = GN_STEPS_NEW;
  steps->count = 0;
  steps->routine = gn_routine(&steps->route);
}

GN_INLINE bool gn_steps_end(void) {
  gn_trace_end();
  return false;
}

GN_INLINE bool gn_steps_next_pass(GnSteps* steps) {
  if (steps->way == GN_STEPS_NEW) {
    steps->way = GN_STEPS_ROUTINE;
    return true;
  }
  if (steps->way == GN_STEPS_ROUTINE) {
    GnStatus status = gn_ok();
    if (gn_routine_run(&steps->routine, steps->pending, steps->count, &status))
      return gn_steps_end();
    gn_steps_begin_in_full(steps, steps->function, status);
  }
  return gn_steps_next_full_pass(steps) || gn_steps_end();
}

// z = op(a, x, b, y). Operands that the formula does not read are ignored.
GN_INLINE void gn_step(GnSteps* steps, GnMapOp op, GnReal a, N_Vector x, GnReal b, N_Vector y,
                       N_Vector z) {
  if (steps->way == GN_STEPS_IN_FULL)
    gn_step_in_full(steps, op, a, x, b, y, z);
  else if (steps->count == GN_MAX_STEPS)
    steps->routine.holds = false;
  else
    steps->pending[steps->count++] = gn_routine_step(&steps->routine, op, a, x, b, y, z);
}
