// Turns work into parallel loops. Steps or results that share no array go into separate groups,
// which run one after another, because memory serves a few long streams faster than many.
#include "nvector/cuda/host/backend.h"
#include "nvector/cuda/host/parallel_loop.h"
#include "nvector/cuda/ir/traffic.h"

typedef struct {
  size_t group_count, array_count;
  GnGroup groups[GN_MAX_STEPS];
  const GnReal* arrays[3 * GN_MAX_STEPS];
} Plan;

static GnGroup* add_group(Plan* plan, const GnStep* steps, size_t first_result) {
  GnGroup* group = &plan->groups[plan->group_count++];
  *group = (GnGroup){
      .steps = steps, .first_result = first_result, .arrays = &plan->arrays[plan->array_count]};
  return group;
}

// An array may be added twice; it is then only prefetched twice.
static void add_array(Plan* plan, GnGroup* last_group, const GnReal* array) {
  if (!array) return;
  plan->arrays[plan->array_count++] = array;
  last_group->array_count++;
}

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

static void plan_steps(const GnStep* steps, size_t count, Plan* plan) {
  GnGroup* group = NULL;
  for (const GnStep* step = steps; step < steps + count; step++) {
    const GnStep* previous = group ? step - 1 : NULL;
    const GnNewInputs inputs = gn_new_inputs(previous, step);
    const bool same_output = previous && previous->z == step->z;
    if (!group || (inputs.x == step->x && inputs.y == step->y && !same_output))
      group = add_group(plan, step, 0);
    group->step_count++;
    add_array(plan, group, inputs.x);
    add_array(plan, group, inputs.y);
    if (step->z != inputs.x && step->z != inputs.y && !same_output) add_array(plan, group, step->z);
  }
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
  Plan plan;
  plan.group_count = plan.array_count = 0;
  plan_steps(steps, count, &plan);
  gn_run_parallel_loop(&(GnParallelLoop){work->length, NULL, plan.groups, plan.group_count}, NULL);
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
    Plan plan;
    plan.group_count = plan.array_count = 0;
    GnGroup* group = NULL;
    for (size_t j = first; j < gn_min_size(first + GN_RESULTS_PER_LOOP, reduction->count); j++) {
      if (!group || !reduction->common) {
        group = add_group(&plan, NULL, j);
        add_array(&plan, group, reduction->common);
        add_array(&plan, group, reduction->z);
      }
      group->result_count++;
      add_array(&plan, group, reduction->x[j]);
      add_array(&plan, group, reduction->y[j]);
    }
    gn_run_parallel_loop(
        &(GnParallelLoop){reduction->length, reduction, plan.groups, plan.group_count}, future);
  }
}

// ---- Fused programs

static void run_program(const GnWork* work, const GnFuture* future) {
  const GnReduction* reduction = work->reduction;
  const GnGroup whole = {
      .steps = work->steps,
      .step_count = work->step_count,
      .result_count = reduction ? gn_min_size(reduction->count, GN_RESULTS_PER_LOOP) : 0,
      .arrays = work->slots->arrays,
      .array_count = work->slots->count};
  gn_run_parallel_loop(&(GnParallelLoop){work->length, reduction, &whole, 1}, future);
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
