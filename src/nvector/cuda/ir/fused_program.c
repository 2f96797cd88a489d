#include "nvector/cuda/ir/fused_program.h"

// A tentative change to a program's slots, for a step or reduction that may turn out not to fit.
// New slots are written beyond the program's count, so they have no effect until `commit`.
typedef struct {
  GnFusedProgram* program;
  bool may_overlap;
  bool fits;
  size_t slot_count;
  uint64_t loaded, stored;
} Draft;

static Draft draft_of(GnFusedProgram* program, bool may_overlap) {
  return (Draft){program,
                 may_overlap,
                 true,
                 program->slots.count,
                 program->slots.loaded,
                 program->slots.stored};
}

GN_INLINE bool commit(const Draft* draft) {
  if (!draft->fits) return false;
  draft->program->slots.count = draft->slot_count;
  draft->program->slots.loaded = draft->loaded;
  draft->program->slots.stored = draft->stored;
  return true;
}

GN_INLINE GnSlot slot_of(Draft* draft, const GnReal* array) {
  const GnReal** arrays = draft->program->slots.arrays;
  for (size_t slot = 0; slot < draft->slot_count; slot++)
    if (arrays[slot] == array) return (GnSlot)slot;
  for (size_t slot = 0; draft->may_overlap && slot < draft->slot_count; slot++)
    if (gn_partly_overlap(arrays[slot], array, draft->program->length)) draft->fits = false;
  if (draft->slot_count == GN_MAX_SLOTS) {
    draft->fits = false;
    return 0;
  }
  arrays[draft->slot_count] = array;
  return (GnSlot)draft->slot_count++;
}

GN_INLINE GnSlot read_slot(Draft* draft, const GnReal* array) {
  if (!array) return 0;
  const GnSlot slot = slot_of(draft, array);
  draft->loaded |= ((uint64_t)1 << slot) & ~draft->stored;
  return slot;
}

GN_INLINE GnSlot write_slot(Draft* draft, const GnReal* array) {
  if (!array) return 0;
  const GnSlot slot = slot_of(draft, array);
  draft->stored |= (uint64_t)1 << slot;
  return slot;
}

void gn_program_clear(GnFusedProgram* program) {
  program->step_count = program->slots.count = 0;
  program->slots.loaded = program->slots.stored = 0;
  program->reduction = NULL;
}

GN_INLINE bool add_step(GnFusedProgram* program, const GnStep* step, bool may_overlap) {
  if (program->step_count == GN_MAX_PROGRAM_STEPS) return false;
  Draft draft = draft_of(program, may_overlap);
  GnStepSlots* slots = &program->slots.steps[program->step_count];
  slots->x = read_slot(&draft, step->x);
  slots->y = read_slot(&draft, step->y);
  slots->z = write_slot(&draft, step->z);
  if (!commit(&draft)) return false;
  program->steps[program->step_count++] = *step;
  return true;
}

size_t gn_program_add_steps(GnFusedProgram* program, const GnWork* work, bool may_overlap) {
  size_t added = 0;
  while (added < work->step_count && add_step(program, &work->steps[added], may_overlap)) added++;
  return added;
}

bool gn_program_end_with(GnFusedProgram* program, const GnReduction* reduction, bool may_overlap) {
  if (reduction->count > GN_MAX_PROGRAM_RESULTS) return false;
  Draft draft = draft_of(program, may_overlap);
  for (size_t j = 0; j < reduction->count; j++) {
    program->slots.x[j] = read_slot(&draft, reduction->x[j]);
    program->slots.y[j] = read_slot(&draft, reduction->y[j]);
  }
  program->slots.common = read_slot(&draft, reduction->common);
  // N_VInvTest leaves z alone where x is 0, but a slot is always stored whole. So load z first.
  if (gn_reduce_traits(reduction->op).output == GN_WRITES_INVERSE)
    (void)read_slot(&draft, reduction->z);
  program->slots.z = write_slot(&draft, reduction->z);
  if (!commit(&draft)) return false;
  program->reduction = reduction;
  return true;
}
