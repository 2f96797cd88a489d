// The block solver's setup and solve.
#include "sunlinsol/solver.h"

static const GnLuBackend* backend_of(const GnCall* call) {
  static const GnLuBackend cuda = {gn_cuda_factor, gn_cuda_solve};
  static const GnLuBackend host = {gn_host_factor, gn_host_solve};
  return gn_backend(call->first)->id == GNOMON_BACKEND_CUDA ? &cuda : &host;
}

static GnFactors factors_of(const GnSolver* solver, const GnMatrix* matrix) {
  return (GnFactors){matrix->blocks, gn_content(solver->buffer)->device_data->ptr};
}

// Factors that cannot be trusted must not look like a success, or like a singular matrix.
static int end(GnCall* call, GnSolver* solver) {
  if (!gn_failed(call->status)) call->status = call->inherited;
  solver->last_flag = gn_listed_code(call->status.code);
  return gn_listed_code(gn_call_end(call));
}

// ---- Setup

static void factor(GnCall* call, GnSolver* solver, GnMatrix* matrix) {
  const GnFactors factors = factors_of(solver, matrix);
  solver->factored = NULL;
  call->status = backend_of(call)->factor(&factors, &call->dispatch,
                                          solver->skips_the_test ? NULL : &solver->singular_column);
  gn_count_launch(call, 2 * gn_value_count(&matrix->blocks));
  if (gn_failed(call->status)) return;
  solver->factored = matrix;
  matrix->factored_by = solver;
}

int gn_solver_setup(SUNLinearSolver S, SUNMatrix A) {
  static const char function[] = "SUNLinSolSetup";
  GnSolver* solver = gn_check_solver(S, function);
  if (!solver) return gn_listed_code(SUN_ERR_ARG_WRONGTYPE);
  GnMatrix* matrix = gn_matrix_of(A);
  const GnOperands operands = {1,
                               1,
                               .x = gn_one(solver->buffer),
                               .y = gn_matrix_operand(matrix),
                               .z = gn_one(solver->buffer),
                               .any_lengths = true};
  solver->singular_column = GN_NO_SINGULAR_COLUMN;
  GnCall call GN_ENDED_ON_EXCEPTION;
  (void)gn_call_begin(&call, function, GN_CALL_DIRECT, &operands);
  if (gn_require_shape(&call, matrix, &solver->shape) && !gn_failed(call.inherited) &&
      (solver->skips_the_test || gn_call_may_wait(&call)))
    factor(&call, solver, matrix);
  const int code = end(&call, solver);
  if (code != SUN_SUCCESS || solver->singular_column == GN_NO_SINGULAR_COLUMN) return code;
  solver->last_flag =
      (sunindextype)solver->singular_column + 1;  // as SUNDIALS's dense solver counts
  return SUNLS_LUFACT_FAIL;
}

// ---- Solve

static bool require_factors(GnCall* call, const GnSolver* solver, const GnMatrix* matrix) {
  if (solver->factored != matrix || matrix->factored_by != solver)
    gn_call_refuse(call, SUN_ERR_ARG_INCOMPATIBLE,
                   "the matrix does not hold the factors of this solver's latest setup");
  return !gn_failed(call->status);
}

int gn_solver_solve(SUNLinearSolver S, SUNMatrix A, N_Vector x, N_Vector b, GnReal tolerance) {
  static const char function[] = "SUNLinSolSolve";
  (void)tolerance;
  GnSolver* solver = gn_check_solver(S, function);
  if (!solver) return gn_listed_code(SUN_ERR_ARG_WRONGTYPE);
  const GnMatrix* matrix = gn_matrix_of(A);
  const size_t length = solver->shape.count * solver->shape.rows;
  const GnOperands operands = {1,
                               1,
                               .x = gn_one(b),
                               .y = gn_matrix_operand(matrix),
                               .mask = gn_one(solver->buffer),
                               .z = gn_one(x),
                               .any_lengths = true};
  GnCall call;
  (void)gn_call_begin(&call, function, GN_CALL_DIRECT, &operands);
  if (gn_require_matrix(&call, matrix) && gn_require_vectors(&call, b, length, x, length, true) &&
      !gn_failed(call.inherited) && require_factors(&call, solver, matrix)) {
    const GnSolve solve = {factors_of(solver, matrix), gn_device_array(b), gn_device_array(x)};
    call.status = backend_of(&call)->solve(&solve, call.dispatch.launch.stream);
    gn_count_launch(&call, gn_value_count(&matrix->blocks) + 2 * length);
  }
  return end(&call, solver);
}
