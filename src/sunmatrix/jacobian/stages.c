// The calls that a Jacobian is made of.
#include "sunmatrix/jacobian/jacobian.h"

static size_t length_of(const GnPoint* p) { return gn_row_count(&p->matrix->matrix.blocks); }

static GnNamedOperand input(const GnPoint* p, const char* name, N_Vector v) {
  return gn_optional_input(name, v, length_of(p));
}

static GnNamedOperand required(const GnPoint* p, const char* name, N_Vector v, bool needed) {
  return gn_vector_operand(needed ? name : NULL, GN_READ, v, length_of(p));
}

static GnNamedOperand unknowns(const GnPoint* p) {
  return required(p, "vector of unknowns", p->y, true);
}
static GnNamedOperand rates(const GnPoint* p) {
  return required(p, "vector of rates", p->rate, p->kind == GN_DAE);
}

static GnNamedOperand weights(const GnPoint* p) {
  return required(p, p->kind == GN_SYSTEM ? "scale" : "vector of weights", p->weights, true);
}

static GnNamedOperand residual_weights(const GnPoint* p) {
  return input(p, "vector of residual weights", p->residual_weights);
}
static GnNamedOperand constraints(const GnPoint* p) {
  return input(p, "vector of constraints", p->constraints);
}

static GnNamedOperand work(const GnPoint* p, GnAccess access, GnWorkVector which) {
  return gn_vector_operand(p->work[which] ? "Jacobian's work vector" : NULL, access, p->work[which],
                           length_of(p));
}

static GnNamedOperand matrix(const GnPoint* p, GnAccess access) {
  return gn_buffer_operand("matrix", access, &p->matrix->matrix.buffer, &p->matrix->matrix.blocks);
}

// Every vector is valid: the caller's have passed gn_check_point, and the others are clones.
static GnDifferences with_arrays(const GnCall* call, const GnPoint* p, GnDifferences d) {
  d.kind = p->kind;
  d.relative_error = p->matrix->jacobian->relative_error;
  d.step = p->step;
  d.rate_factor = p->rate_factor;
  d.blocks = p->matrix->matrix.blocks;
  d.y = gn_call_vector(call, p->y);
  d.rate = gn_call_vector(call, p->rate);
  d.weights = gn_call_vector(call, p->weights);
  d.residual_weights = p->residual_weights ? gn_call_vector(call, p->residual_weights) : d.weights;
  d.constraints = gn_call_vector(call, p->constraints);
  d.f = gn_call_vector(call, p->work[GN_F]);
  d.increments = gn_call_vector(call, p->work[GN_INCREMENT]);
  d.near_y = gn_call_vector(call, p->work[GN_NEAR_Y]);
  d.near_f = gn_call_vector(call, p->work[GN_NEAR_F]);
  d.near_rate = gn_call_vector(call, p->work[GN_NEAR_RATE]);
  return d;
}

static bool begin(GnCall* call, const GnPoint* p, const GnOperands* operands) {
  return gn_call_begin(call, p->name, GN_CALL_DIRECT, operands) && gn_call_is_trusted(call);
}

static int end(GnCall* call) { return gn_call_end(call) == SUN_SUCCESS ? 0 : -1; }

int gn_check_point(const GnPoint* point) {
  const GnPoint* p = point;
  GN_OPERANDS(operands, unknowns(p), rates(p), weights(p), residual_weights(p), constraints(p),
              work(p, GN_READ, GN_INCREMENT), work(p, GN_READ, GN_NEAR_Y),
              work(p, GN_READ, GN_NEAR_F), matrix(p, GN_WRITTEN));
  GnCall call;
  (void)begin(&call, p, &operands);
  return end(&call);
}

static int launch(const GnPoint* p, GnDifferences stage, const GnOperands* operands) {
  GnCall call;
  if (begin(&call, p, operands)) {
    const GnDifferences d = with_arrays(&call, p, stage);
    gn_call_launched(&call,
                     gn_call_is_on_host(&call)
                         ? gn_host_difference(&d)
                         : gn_cuda_difference(&d, call.dispatch.launch.stream),
                     3 * length_of(p));
  }
  return end(&call);
}

int gn_run_stage(const GnPoint* point, GnDifferences stage) {
  const GnPoint* p = point;
  if (stage.stage == GN_INCREMENTS) {
    GN_OPERANDS(operands, unknowns(p), rates(p), work(p, GN_READ, GN_F), weights(p),
                residual_weights(p), constraints(p), work(p, GN_WRITTEN_IN_PLACE, GN_INCREMENT));
    return launch(p, stage, &operands);
  }
  if (stage.stage == GN_QUOTIENTS) {
    GN_OPERANDS(operands, work(p, GN_READ, GN_NEAR_F), work(p, GN_READ, GN_F),
                work(p, GN_READ, GN_INCREMENT), matrix(p, GN_WRITTEN));
    return launch(p, stage, &operands);
  }
  GN_OPERANDS(operands, unknowns(p), rates(p), work(p, GN_READ, GN_INCREMENT),
              work(p, GN_WRITTEN, GN_NEAR_Y), work(p, GN_WRITTEN, GN_NEAR_RATE));
  return launch(p, stage, &operands);
}

int gn_check_half(const GnPoint* point, GnHalf half) {
  static const GnSearch search = {gn_host_find_interaction, gn_launch_find_interaction};
  const GnPoint* p = point;
  GN_OPERANDS(operands, unknowns(p), rates(p), work(p, GN_READ, GN_F), work(p, GN_READ, GN_NEAR_F),
              matrix(p, GN_READ));
  GnCall call GN_ENDED_ON_EXCEPTION;
  if (begin(&call, p, &operands)) {
    const GnDifferences d = with_arrays(&call, p, (GnDifferences){.half = half});
    const size_t row = gn_call_search(&call, &search, &d, 2 * length_of(p));
    if (row != GN_NO_INDEX)
      gn_call_refuse(
          &call, SUN_ERR_ARG_INCOMPATIBLE,
          "row %zu of block %zu depends on other cells. Either the vector is not ordered %s, "
          "as the matrix was told, or the cells interact. If they do, give the Jacobian only "
          "the function's cell-local part, and use Gnomon_NewBlockPreconditioned. "
          "Gnomon_SetInteractionTest turns this test off",
          row % d.blocks.rows, row / d.blocks.rows,
          d.blocks.order == GNOMON_ORDER_BY_CELL ? "by cell" : "by species");
  }
  return end(&call);
}
