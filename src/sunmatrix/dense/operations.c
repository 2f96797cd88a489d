// The arithmetic of a dense block matrix.
#include "nvector/cuda/ir/traffic.h"
#include "sunmatrix/dense/dense.h"
#include "sunmatrix/dense/formulas.h"

static const GnDenseBackend* backend_of(const GnCall* call) {
  return gn_call_is_on_host(call) ? gn_host_dense_backend() : gn_cuda_dense_backend();
}

// Runs one element-wise operation on the values: output = op(input), or output = op(output, input)
// if it has two inputs. `input` may be `output`.
static SUNErrCode run_step(const char* function, GnStep step, SUNMatrix input, SUNMatrix output) {
  const GnBlocks from = gn_shape_of(input);
  GN_OPERANDS(operands, gn_matrix_operand(GN_READ, input, &gn_dense_format, NULL),
              gn_matrix_operand(GN_WRITTEN, output, &gn_dense_format, &from));
  GnCall call;
  if (gn_call_begin(&call, function, GN_CALL_DIRECT, &operands)) {
    step.z = gn_shape_of(output).values;
    if (gn_map_reads_x(step.op)) step.x = gn_map_reads_y(step.op) ? step.z : from.values;
    if (gn_map_reads_y(step.op)) step.y = from.values;
    const GnWork work = {gn_value_count(&from), 1, .steps = &step};
    gn_call_launched(&call, call.dispatch.context->backend->run(&work, &call.dispatch.launch, NULL),
                     gn_work_passes(&work) * work.length);
  }
  return gn_local_outcome(input, gn_local_outcome(output, gn_call_end(&call)));
}

SUNErrCode gn_dense_zero(SUNMatrix A) {
  const SUNErrCode code = run_step("SUNMatZero", (GnStep){.op = GN_CONST}, A, A);
  GnMatrix* matrix = gn_matrix_of(A, &gn_dense_format);
  if (matrix) matrix->unfilled_version = matrix->buffer.version;
  return code;
}

SUNErrCode gn_dense_copy(SUNMatrix A, SUNMatrix B) {
  return run_step("SUNMatCopy", (GnStep){GN_SCALE, .a = 1}, A, B);
}

SUNErrCode gn_dense_scale_add(GnReal c, SUNMatrix A, SUNMatrix B) {
  return run_step("SUNMatScaleAdd", (GnStep){GN_LINEAR_SUM, .a = c, .b = 1}, B, A);
}

SUNErrCode gn_dense_scale_add_identity(GnReal c, SUNMatrix A) {
  const GnBlocks blocks = gn_shape_of(A);
  GN_OPERANDS(operands, gn_matrix_operand(GN_WRITTEN, A, &gn_dense_format, NULL));
  GnCall call;
  if (gn_call_begin(&call, "SUNMatScaleAddI", GN_CALL_DIRECT, &operands))
    gn_call_launched(&call,
                     backend_of(&call)->scale_add_identity(c, &blocks, call.dispatch.launch.stream),
                     2 * gn_value_count(&blocks));
  return gn_local_outcome(A, gn_call_end(&call));
}

static SUNErrCode multiply(const char* function, bool transposed, SUNMatrix A, N_Vector x,
                           N_Vector y) {
  GnProduct product = {gn_shape_of(A), .transposed = transposed};
  const size_t inputs = product.blocks.count * gn_product_inputs(&product);
  const size_t outputs = product.blocks.count * gn_product_outputs(&product);
  GN_OPERANDS(operands, gn_vector_operand("input", GN_READ, x, inputs),
              gn_matrix_operand(GN_READ, A, &gn_dense_format, NULL),
              gn_vector_operand("output", GN_WRITTEN, y, outputs));
  GnCall call;
  if (gn_call_begin(&call, function, GN_CALL_DIRECT, &operands)) {
    product.x = gn_call_vector(&call, x);
    product.y = gn_call_vector(&call, y);
    gn_call_launched(&call, backend_of(&call)->multiply(&product, call.dispatch.launch.stream),
                     gn_value_count(&product.blocks) + inputs + outputs);
  }
  return gn_local_outcome(A, gn_call_end(&call));
}

SUNErrCode gn_dense_multiply(SUNMatrix A, N_Vector x, N_Vector y) {
  return multiply("SUNMatMatvec", false, A, x, y);
}

SUNErrCode gn_dense_multiply_transposed(SUNMatrix A, N_Vector x, N_Vector y) {
  return multiply("SUNMatHermitianTransposeVec", true, A, x, y);
}

sunindextype gn_dense_find_non_finite(const char* function, SUNMatrix A, const GnBlocks* shape) {
  static const GnSearch search = {gn_host_find_non_finite, gn_launch_find_non_finite};
  const GnBlocks blocks = gn_shape_of(A);
  size_t column = GN_NO_INDEX;
  GN_OPERANDS(operands, gn_matrix_operand(GN_READ, A, &gn_dense_format, shape));
  GnCall call GN_ENDED_ON_EXCEPTION;
  if (gn_call_begin(&call, function, GN_CALL_DIRECT, &operands))
    column = gn_call_search(&call, &search, &blocks, gn_value_count(&blocks));
  (void)gn_call_end(&call);
  return column == GN_NO_INDEX ? -1 : (sunindextype)(column / blocks.columns);
}
