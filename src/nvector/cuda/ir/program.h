// A program: the steps of many calls, to run as one pass over memory. Each array that it touches
// has a slot, so that an executor can load it once, work on the slot, and store it once.
#pragma once

#include <stdint.h>

#include "nvector/cuda/ir/record.h"

enum {
  GN_MAX_SLOTS = 64,           // a bit for each in a mask; CVODES with 3 sensitivities needs 37
  GN_MAX_PROGRAM_STEPS = 160,  // with the slots, as many as fit in a kernel's parameters
  GN_MAX_PROGRAM_RESULTS = 12  // of the reduction that ends it; 16 would spill registers
};

typedef uint8_t GnSlot;

typedef struct {
  GnSlot x, y, z;  // 0 for an input that is not read
} GnStepSlots;

// As in a run, an array that is written is the same as any other or apart from it.
typedef struct {
  size_t length;
  size_t step_count;
  size_t slot_count;
  uint64_t loaded;  // the slots that are read before they are written
  uint64_t stored;
  const GnReal* arrays[GN_MAX_SLOTS];
  GnStep steps[GN_MAX_PROGRAM_STEPS];
  GnStepSlots slots[GN_MAX_PROGRAM_STEPS];

  // The reduction that ends the program, or NULL, and the slots of its operands.
  const GnReduction* reduction;
  GnSlot x[GN_MAX_PROGRAM_RESULTS], y[GN_MAX_PROGRAM_RESULTS], common, z;
} GnProgram;

GN_BEGIN_C

void gn_program_clear(GnProgram* program);

// Work is refused, with nothing changed, if there is no room or if arrays overlap in part. That
// takes time to find out, and can happen only if `may_overlap`. The first returns how many steps it
// took.
size_t gn_program_add_steps(GnProgram* program, const GnRun* run, bool may_overlap);
bool gn_program_end_with(GnProgram* program, const GnReduction* reduction, bool may_overlap);

GN_END_C

static inline GnRun gn_program_run(const GnProgram* program) {
  const GnRun run = {program->length, program->step_count, program->steps};
  return run;
}
