#include "nvector/cuda/steps.h"

static void submit(GnSteps* steps) {
  const GnRun run = {steps->call.length, steps->count, steps->pending};
  if (gn_call_is_running(&steps->call) && steps->count > 0)
    steps->call.status = gn_submit_run(&steps->call.route, &run);
  steps->count = 0;
}

static bool output_straddles(const GnStep* writer, const GnStep* other, size_t length) {
  return gn_partly_overlap(writer->z, other->x, length) ||
         gn_partly_overlap(writer->z, other->y, length) ||
         gn_partly_overlap(writer->z, other->z, length);
}

// Steps whose arrays overlap in part depend on each other's other elements, so need separate runs.
static bool can_join(const GnSteps* steps, const GnStep* step) {
  if (steps->count == GN_MAX_STEPS) return false;
  for (size_t k = 0; steps->call.route.given && k < steps->count; k++) {
    const GnStep* earlier = &steps->pending[k];
    if (output_straddles(earlier, step, steps->call.length) ||
        output_straddles(step, earlier, steps->call.length))
      return false;
  }
  return true;
}

void gn_step_in_full(GnSteps* steps, GnMapOp op, GnReal a, N_Vector x, GnReal b, N_Vector y,
                     N_Vector z) {
  GnCall* call = &steps->call;
  GnStep step = {.op = op, .a = a, .b = b};
  call->entry++;
  if (gn_map_reads_x(op)) step.x = gn_call_operand(call, x, GN_FIRST_INPUT);
  if (gn_map_reads_y(op)) step.y = gn_call_operand(call, y, GN_SECOND_INPUT);
  step.z = gn_call_operand(call, z, GN_OUTPUT);
  if (call->route.given) {
    gn_call_check_overlap(call, step.z, step.x);
    gn_call_check_overlap(call, step.z, step.y);
  }

  if (!gn_call_is_running(call)) return;
  if (!can_join(steps, &step)) submit(steps);
  steps->pending[steps->count++] = step;
}

void gn_steps_begin_in_full(GnSteps* steps, const char* function, GnStatus so_far) {
  steps->way = GN_STEPS_IN_FULL;
  steps->count = 0;
  gn_call_begin(&steps->call, function, GN_STREAMING_POLICY, so_far);
}

bool gn_steps_next_full_pass(GnSteps* steps) {
  submit(steps);
  const bool goes_on = gn_call_next_pass(&steps->call);
  steps->outcome = steps->call.status.code;
  return goes_on;
}
