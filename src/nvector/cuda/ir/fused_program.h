// A fused program: the steps of many calls, to run as one pass over memory. Each array that it
// touches has a slot, so that a backend can load it once, work on the slot, and store it once.
#pragma once

#include <stdint.h>

#include "nvector/cuda/ir/work.h"

enum {
  GN_MAX_SLOTS = 64,           // a bit for each in a mask; CVODES with 3 sensitivities needs 37
  GN_MAX_PROGRAM_STEPS = 160,  // with the slots, as many as fit in a kernel's parameters
  GN_MAX_PROGRAM_RESULTS = 12  // of the reduction that ends it; 16 would spill registers
};

typedef uint8_t GnSlot;

typedef struct {
  GnSlot x, y, z;  // 0 for an input that is not read
} GnStepSlots;

struct GnSlotMap {
  size_t count;
  uint64_t loaded;  // a bit for each slot that is read before it is written
  uint64_t stored;  // a bit for each slot that is written
  const GnReal* arrays[GN_MAX_SLOTS];
  GnStepSlots steps[GN_MAX_PROGRAM_STEPS];
  // The operands of the reduction, if there is one.
  GnSlot x[GN_MAX_PROGRAM_RESULTS], y[GN_MAX_PROGRAM_RESULTS], common, z;
};

// A fused program while it is being built.
typedef struct {
  size_t length;
  size_t step_count;
  const GnReduction* reduction;  // that ends it, or NULL
  GnStep steps[GN_MAX_PROGRAM_STEPS];
  GnSlotMap slots;
} GnFusedProgram;

GN_BEGIN_C

void gn_program_clear(GnFusedProgram* program);

// These add steps, or the reduction that ends the program. They refuse, and change nothing, if
// there is no room or if an array overlaps one of the program's in part. Overlaps take time to
// find, so they are looked for only if `may_overlap`. The first function returns how many steps it
// added.
size_t gn_program_add_steps(GnFusedProgram* program, const GnWork* work, bool may_overlap);
bool gn_program_end_with(GnFusedProgram* program, const GnReduction* reduction, bool may_overlap);

GN_END_C

static inline GnWork gn_program_work(const GnFusedProgram* program) {
  const GnWork work = {program->length, program->step_count, program->steps, program->reduction,
                       &program->slots};
  return work;
}
