#include "nvector/cuda/map_call.h"

#include "nvector/cuda/call.h"
#include "nvector/cuda/context/queue.h"

// A difference quotient a x - a y must be 0 where x equals y, but a fused multiply-add would leave
// the rounding error of a y. With a of 0 or ±1 the products are exact, so the ordinary formula is
// right, and keeps the sign of a zero.
static bool must_subtract_first(const GnStep* step) {
  return step->op == GN_LINEAR_SUM && step->b == -step->a && step->a != 0 &&
         GN_MATH(fabs)(step->a) != 1;
}

static GnStep step_at(const GnCall* call, const GnMapOperation* operation, size_t row,
                      size_t list_index) {
  GnStep step = {.op = operation->op,
                 .a = operation->a_by_row ? operation->a_by_row[row] : operation->a,
                 .b = operation->b,
                 .x = gn_call_array(call, &operation->operands.x, row, list_index),
                 .y = gn_call_array(call, &operation->operands.y, row, list_index),
                 .z = gn_call_array(call, &operation->operands.z, row, list_index)};
  if (operation->accumulates && row > 0) {
    step.op = GN_LINEAR_SUM;
    step.b = 1;
    step.y = step.z;
  }
  if (must_subtract_first(&step)) step.op = GN_SCALED_DIFFERENCE;
  return step;
}

static bool output_overlaps(const GnStep* writer, const GnStep* other, size_t length) {
  return gn_partly_overlap(writer->z, other->x, length) ||
         gn_partly_overlap(writer->z, other->y, length) ||
         gn_partly_overlap(writer->z, other->z, length);
}

// If the arrays of two steps overlap in part, an element of one depends on a different element of
// the other, so they cannot be submitted together.
static bool can_append(const GnCall* call, const GnWork* work, const GnStep* step) {
  if (work->step_count == GN_MAX_STEPS) return false;
  for (size_t k = 0; call->dispatch.user_owned && k < work->step_count; k++)
    if (output_overlaps(&work->steps[k], step, work->length) ||
        output_overlaps(step, &work->steps[k], work->length))
      return false;
  return true;
}

static GnStatus submit_steps(const GnCall* call, const GnMapOperation* operation) {
  GnStep steps[GN_MAX_STEPS];
  GnWork work = {.length = call->length, .steps = steps};
  for (size_t list_index = 0; list_index < (size_t)operation->operands.lists; list_index++) {
    for (size_t row = 0; row < (size_t)operation->operands.rows; row++) {
      const GnStep step = step_at(call, operation, row, list_index);
      if (!can_append(call, &work, &step)) {
        const GnStatus status = gn_submit(&call->dispatch, &work, NULL);
        if (gn_failed(status)) return status;
        work.step_count = 0;
      }
      steps[work.step_count++] = step;
    }
  }
  return gn_submit(&call->dispatch, &work, NULL);
}

SUNErrCode gn_map_call(const char* function, const GnMapOperation* operation) {
  GnCall call;
  if (gn_call_begin(&call, function, GN_CALL_STEPS, &operation->operands))
    call.status = submit_steps(&call, operation);
  return gn_call_end(&call);
}
