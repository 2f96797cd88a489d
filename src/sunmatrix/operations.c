// The arithmetic of a block matrix.
#include "nvector/cuda/context/execute.h"
#include "sunmatrix/matrix.h"

// Runs one element-wise step from `input`, which may be the output, into `output`. The step takes
// the input as its last operand, and the output as its first if it has two.
static SUNErrCode run_step(const char* function, GnStep step, const GnMatrix* input,
                           GnMatrix* output) {
  const GnOperands operands = {1, 1, .x = gn_matrix_operand(input), .z = gn_matrix_operand(output),
                               .any_lengths = true};
  GnCall call;
  (void)gn_call_begin(&call, function, GN_CALL_DIRECT, &operands);
  if (gn_require_matrix(&call, input) && gn_require_shape(&call, output, &input->blocks)) {
    step.z = output->blocks.values;
    if (gn_map_reads_x(step.op)) step.x = gn_map_reads_y(step.op) ? step.z : input->blocks.values;
    if (gn_map_reads_y(step.op)) step.y = input->blocks.values;
    const GnWork work = {gn_value_count(&output->blocks), 1, .steps = &step};
    const GnLaunch launch = gn_unlimited_launch(call.dispatch.launch.stream);
    output->factored_by = NULL;
    call.status = gn_execute(call.dispatch.context, &work, &launch, NULL);
  }
  return gn_call_end(&call);
}

SUNErrCode gn_matrix_zero(SUNMatrix A) {
  return run_step("SUNMatZero", (GnStep){.op = GN_CONST}, gn_matrix_of(A), gn_matrix_of(A));
}

SUNErrCode gn_matrix_copy(SUNMatrix A, SUNMatrix B) {
  return run_step("SUNMatCopy", (GnStep){GN_SCALE, .a = 1}, gn_matrix_of(A), gn_matrix_of(B));
}

SUNErrCode gn_matrix_scale_add(GnReal c, SUNMatrix A, SUNMatrix B) {
  return run_step("SUNMatScaleAdd", (GnStep){GN_LINEAR_SUM, .a = c, .b = 1}, gn_matrix_of(B),
                  gn_matrix_of(A));
}

SUNErrCode gn_matrix_scale_add_identity(GnReal c, SUNMatrix A) {
  GnMatrix* matrix = gn_matrix_of(A);
  const GnOperands operands = {1, 1, .z = gn_matrix_operand(matrix)};
  GnCall call;
  (void)gn_call_begin(&call, "SUNMatScaleAddI", GN_CALL_DIRECT, &operands);
  if (gn_require_matrix(&call, matrix)) {
    matrix->factored_by = NULL;
    call.status = gn_matrix_backend(&call)->scale_add_identity(c, &matrix->blocks,
                                                               call.dispatch.launch.stream);
    gn_count_launch(&call, 2 * gn_value_count(&matrix->blocks));
  }
  return gn_call_end(&call);
}

static void run_product(GnCall* call, GnProduct product, N_Vector x, N_Vector y) {
  const size_t inputs = product.blocks.count * gn_product_inputs(&product);
  const size_t outputs = product.blocks.count * gn_product_outputs(&product);
  if (!gn_require_vectors(call, x, inputs, y, outputs, false)) return;
  product.x = gn_device_array(x);
  product.y = gn_device_array(y);
  call->status = gn_matrix_backend(call)->multiply(&product, call->dispatch.launch.stream);
  gn_count_launch(call, gn_value_count(&product.blocks) + inputs + outputs);
}

static SUNErrCode multiply(const char* function, bool transposed, SUNMatrix A, N_Vector x,
                           N_Vector y) {
  const GnMatrix* matrix = gn_matrix_of(A);
  const GnOperands operands = {
      1, 1, .x = gn_one(x), .y = gn_matrix_operand(matrix), .z = gn_one(y), .any_lengths = true};
  GnCall call;
  (void)gn_call_begin(&call, function, GN_CALL_DIRECT, &operands);
  if (gn_require_matrix(&call, matrix))
    run_product(&call, (GnProduct){matrix->blocks, .transposed = transposed}, x, y);
  return gn_call_end(&call);
}

SUNErrCode gn_matrix_multiply(SUNMatrix A, N_Vector x, N_Vector y) {
  return multiply("SUNMatMatvec", false, A, x, y);
}

SUNErrCode gn_matrix_multiply_transposed(SUNMatrix A, N_Vector x, N_Vector y) {
  return multiply("SUNMatHermitianTransposeVec", true, A, x, y);
}
