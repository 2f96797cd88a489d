#include "nvector/cuda/host/tile.h"

static void accumulate(const GnTileTask* task, size_t j, size_t first, size_t end) {
  const GnReduction* reduction = task->loop->reduction;
  const size_t result = task->group->first_result + j;
  GnTileResult* state = &task->scratch->results[j];
  if (!reduction->binned) {
    task->inner_loops->accumulate_tile(reduction, result, first, end - first, state->items);
    return;
  }
  for (size_t at = first; at < end; at += GN_HOST_ROW)
    task->inner_loops->accumulate_binned(reduction, result, at, gn_min_size(GN_HOST_ROW, end - at),
                                         &state->accumulator);
}

void gn_run_tile(const GnTileTask* task, size_t first) {
  const GnGroup* group = task->group;
  const size_t end = gn_min_size(first + GN_HOST_TILE, task->loop->length);
  for (size_t at = first; at < end; at += task->strip)
    for (size_t k = 0; k < group->step_count; k++)
      task->inner_loops->map(&group->steps[k], at, gn_min_size(task->strip, end - at));
  for (size_t j = 0; j < group->result_count; j++) accumulate(task, j, first, end);
}
