// Turns work into parallel loops. Steps or results that share no array go into separate groups,
// which run one after another, because memory serves a few long streams faster than many.
#include "nvector/cuda/host/backend.h"
#include "nvector/cuda/host/parallel_loop.h"
#include "nvector/cuda/ir/traffic.h"

// ---- The steps of one call

// The steps z = b y and z = a x + z round exactly as the single step z = a x + b y does. Every
// linear combination begins with such a pair.
static bool can_merge(const GnStep* scale, const GnStep* sum) {
  return scale->op == GN_SCALE && sum->op == GN_LINEAR_SUM && sum->b == 1 && sum->z == scale->z &&
         sum->y == scale->z && sum->x != scale->z;
}

static size_t merge_steps(const GnWork* work, GnStep* merged) {
  size_t count = 0;
  for (const GnStep* step = work->steps; step < work->steps + work->step_count; step++) {
    if (count > 0 && can_merge(&merged[count - 1], step)) {
      GnStep* scale = &merged[count - 1];
      *scale = (GnStep){GN_LINEAR_SUM, step->a, scale->a, step->x, scale->x, step->z};
    } else {
      merged[count++] = *step;
    }
  }
  return count;
}

static bool shares_an_array(const GnStep* previous, const GnStep* step) {
  const GnNewInputs inputs = gn_new_inputs(previous, step);
  return inputs.x != step->x || inputs.y != step->y || previous->z == step->z;
}

static size_t group_steps(const GnStep* steps, size_t count, GnGroup* groups) {
  size_t group_count = 0;
  for (const GnStep* step = steps; step < steps + count; step++) {
    if (step == steps || !shares_an_array(step - 1, step))
      groups[group_count++] = (GnGroup){.steps = step};
    groups[group_count - 1].step_count++;
  }
  return group_count;
}

static void run_one_by_one(const GnStep* steps, size_t count, size_t length) {
  for (size_t k = 0; k < count; k++) gn_host_loops()->map(&steps[k], 0, length);
}

static void run_together(const GnWork* work) {
  GnStep steps[GN_MAX_STEPS];
  const size_t count = merge_steps(work, steps);
  if (work->length <= GN_HOST_TILE) {
    run_one_by_one(steps, count, work->length);
    return;
  }
  GnGroup groups[GN_MAX_STEPS];
  const size_t group_count = group_steps(steps, count, groups);
  gn_run_parallel_loop(
      &(GnParallelLoop){work->length, gn_work_passes(work), NULL, groups, group_count}, NULL);
}

static void run_steps(const GnWork* work) {
  if (work->step_count == 1 && gn_is_short(work->length))
    run_one_by_one(work->steps, 1, work->length);
  else
    run_together(work);
}

// ---- Reductions

static void reduce_from(const GnReduction* reduction, size_t first, const GnFuture* future) {
  for (; first < reduction->count; first += GN_RESULTS_PER_LOOP) {
    const size_t count = gn_min_size(GN_RESULTS_PER_LOOP, reduction->count - first);
    const size_t group_count = reduction->common ? 1 : count;
    GnGroup groups[GN_RESULTS_PER_LOOP];
    for (size_t g = 0; g < group_count; g++)
      groups[g] = (GnGroup){.first_result = first + g, .result_count = count / group_count};
    gn_run_parallel_loop(&(GnParallelLoop){reduction->length, gn_reduction_passes(reduction),
                                           reduction, groups, group_count},
                         future);
  }
}

// ---- Fused programs

static void run_program(const GnWork* work, const GnFuture* future) {
  const GnReduction* reduction = work->reduction;
  const GnGroup whole = {
      .steps = work->steps,
      .step_count = work->step_count,
      .result_count = reduction ? gn_min_size(reduction->count, GN_RESULTS_PER_LOOP) : 0};
  gn_run_parallel_loop(&(GnParallelLoop){work->length, gn_work_passes(work), reduction, &whole, 1},
                       future);
  if (reduction) reduce_from(reduction, whole.result_count, future);
}

GnStatus gn_host_run(const GnWork* work, const GnLaunch* launch, GnFuture* future) {
  (void)launch;
  if (work->slots)
    run_program(work, future);
  else if (work->reduction)
    reduce_from(work->reduction, 0, future);
  else
    run_steps(work);
  if (work->reduction) gn_host_release(future);
  return gn_ok();
}

// ---- Searches

// One thread is enough, since this is a diagnostic and the loop ends at the first match.
GnStatus gn_host_search(void* state, const GnLargestSearch* search, const GnLaunch* launch,
                        size_t* index) {
  (void)state, (void)launch;
  size_t i = 0;
  while (i < search->length && !gn_is_largest(search, search->x[i], search->w[i])) i++;
  *index = i < search->length ? i : GN_NO_INDEX;
  return gn_ok();
}
