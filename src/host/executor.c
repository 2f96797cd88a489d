// Turns records into sweeps.
#include "host/executor.h"

#include "host/sweep.h"
#include "record/link.h"

// The arrays of a record. A repeat does no harm.
typedef struct {
  size_t count;
  const GnReal* arrays[3 * GN_MAX_STEPS];
} ArrayList;

static void note(ArrayList* list, const GnReal* array) {
  if (array) list->arrays[list->count++] = array;
}

// The steps run in the first sweep only.
static void sweep_results(GnSweep sweep, GnReal* results) {
  const GnReduction* reduction = sweep.reduction;
  const size_t count = reduction->count;
  ArrayList list;
  for (; sweep.first_result < count; sweep.first_result += sweep.result_count) {
    sweep.result_count = gn_min_size(GN_RESULTS_PER_SWEEP, count - sweep.first_result);
    if (sweep.step_count == 0) {
      list.count = 0;
      note(&list, reduction->common);
      note(&list, reduction->z);
      for (size_t j = sweep.first_result; j < sweep.first_result + sweep.result_count; j++) {
        note(&list, reduction->x[j]);
        note(&list, reduction->y[j]);
      }
      sweep.arrays = list.arrays;
      sweep.array_count = list.count;
    }
    gn_sweep(&sweep, results);
    sweep.step_count = 0;
  }
}

void gn_host_run(const GnRun* run) {
  ArrayList list;
  list.count = 0;
  for (size_t k = 0; k < run->count; k++) {
    const GnStep* previous = k > 0 ? &run->steps[k - 1] : NULL;
    const GnLink link = gn_link_after(previous, &run->steps[k]);
    note(&list, link.x);
    note(&list, link.y);
    if (link.z != link.x && link.z != link.y && (!previous || previous->z != link.z))
      note(&list, link.z);
  }
  const GnSweep sweep = {.length = run->length,
                         .steps = run->steps,
                         .step_count = run->count,
                         .arrays = list.arrays,
                         .array_count = list.count};
  gn_sweep(&sweep, NULL);
}

void gn_host_reduce(const GnReduction* reduction, GnReal* results) {
  sweep_results((GnSweep){.length = reduction->length, .reduction = reduction}, results);
}

void gn_host_run_program(const GnProgram* program, GnReal* results) {
  const GnSweep sweep = {.length = program->length,
                         .steps = program->steps,
                         .step_count = program->step_count,
                         .reduction = program->reduction,
                         .arrays = program->arrays,
                         .array_count = program->slot_count};
  if (program->reduction)
    sweep_results(sweep, results);
  else
    gn_sweep(&sweep, NULL);
}
