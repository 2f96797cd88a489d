// The block LU solver's setup and solve.
#include "sunlinsol/lu/lu.h"

static const GnLuBackend* backend_of(const GnCall* call) {
  static const GnLuBackend cuda = {gn_cuda_factor, gn_cuda_solve};
  static const GnLuBackend host = {gn_host_factor, gn_host_solve};
  return gn_call_is_on_host(call) ? &host : &cuda;
}

static GnFactors factors_of(const GnLu* lu, SUNMatrix A) {
  return (GnFactors){gn_shape_of(A), gn_buffer_array(&lu->pivots)};
}

static uint64_t version_of(SUNMatrix A) { return gn_matrix_of(A, NULL)->buffer.version; }

static GnStatus move_beside(GnBuffer* buffer, const GnBuffer* moved) {
  const bool is_there = !buffer->policy && buffer->stream == moved->stream &&
                        buffer->use.stream_id == moved->use.stream_id;
  return is_there ? gn_ok() : gn_buffer_set_stream(buffer, moved->stream);
}

void gn_lu_follow(const char* function, GnLu* lu, SUNMatrix A) {
  const GnMatrix* matrix = gn_matrix_of(A, NULL);
  GnContext* context = lu->pivots.context;
  if (!matrix || !matrix->has_moved || matrix->buffer.context->device != context->device) return;
  GnStatus status = move_beside(&lu->pivots, &matrix->buffer);
  if (!gn_failed(status) && lu->own_factors)
    status = move_beside(&gn_matrix_of(lu->own_factors, NULL)->buffer, &matrix->buffer);
  if (gn_failed(status)) gn_set_sticky_error(context, status.code);
  (void)gn_report_status(lu->pivots.sunctx, function, status);
}

static int end(GnCall* call, GnLu* lu) {
  lu->last_flag = gn_listed_code(call->status.code);
  return gn_listed_code(gn_call_end(call));
}

static int set_up_this_rank(const char* function, GnLu* lu, SUNMatrix A) {
  gn_lu_follow(function, lu, A);
  lu->singular_column = GN_NO_INDEX;
  GN_OPERANDS(operands, gn_buffer_operand("solver", GN_WRITTEN, &lu->pivots, &lu->shape),
              gn_matrix_operand(GN_WRITTEN, A, &gn_dense_format, &lu->shape));
  GnCall call GN_ENDED_ON_EXCEPTION;
  if (gn_call_begin(&call, function, GN_CALL_DIRECT, &operands) && gn_call_is_trusted(&call) &&
      (lu->async || gn_call_may_wait(&call))) {
    const GnFactors factors = factors_of(lu, A);
    lu->version = 0;
    gn_call_launched(&call,
                     backend_of(&call)->factor(&factors, &call.dispatch,
                                               lu->async ? NULL : &lu->singular_column),
                     2 * gn_value_count(&lu->shape));
  }
  const int code = end(&call, lu);
  if (code != SUN_SUCCESS) return code;
  lu->version = version_of(A);
  if (lu->singular_column == GN_NO_INDEX) return code;
  lu->last_flag = (sunindextype)lu->singular_column + 1;  // as SUNDIALS's dense solver counts
  return SUNLS_LUFACT_FAIL;
}

int gn_lu_setup(SUNLinearSolver S, SUNMatrix A) {
  static const char function[] = "SUNLinSolSetup";
  GnLu* lu = gn_check_lu(S, function);
  if (!lu) return gn_listed_code(SUN_ERR_ARG_WRONGTYPE);
  const int own = set_up_this_rank(function, lu, A);
  if (!lu->distributed) return own;
  const int agreed = gn_agree(lu->distributed, function, own);
  if (agreed == 0) return SUN_SUCCESS;
  const int code = agreed > 0 ? SUNLS_LUFACT_FAIL : gn_listed_code(SUN_ERR_EXT_FAIL);
  if (own == SUN_SUCCESS) lu->last_flag = code;
  return code;
}

static void solve(GnCall* call, const GnLu* lu, SUNMatrix A, N_Vector x, N_Vector b) {
  if (version_of(A) != lu->version) {
    gn_call_refuse(call, SUN_ERR_ARG_INCOMPATIBLE,
                   "the matrix does not hold the factors of this solver's latest setup");
    return;
  }
  const GnSolve work = {factors_of(lu, A), gn_call_vector(call, b), gn_call_vector(call, x)};
  gn_call_launched(call, backend_of(call)->solve(&work, call->dispatch.launch.stream),
                   gn_value_count(&lu->shape) + 2 * gn_row_count(&lu->shape));
}

// After its Jacobian has failed recoverably, IDA may solve again without a setup. A recoverable
// failure makes it set up first.
static bool awaits_a_jacobian(const GnLu* lu, SUNMatrix A) {
  const GnMatrix* matrix = gn_matrix_of(A, &gn_dense_format);
  return lu->version != 0 && matrix && matrix->buffer.version == matrix->unfilled_version;
}

int gn_lu_solve(SUNLinearSolver S, SUNMatrix A, N_Vector x, N_Vector b, GnReal tolerance) {
  static const char function[] = "SUNLinSolSolve";
  (void)tolerance;
  GnLu* lu = gn_check_lu(S, function);
  if (!lu) return gn_listed_code(SUN_ERR_ARG_WRONGTYPE);
  if (awaits_a_jacobian(lu, A)) {
    lu->last_flag = SUNLS_PACKAGE_FAIL_REC;
    return SUNLS_PACKAGE_FAIL_REC;
  }
  gn_lu_follow(function, lu, A);
  const size_t length = gn_row_count(&lu->shape);
  GN_OPERANDS(operands, gn_vector_operand("input", GN_READ, b, length),
              gn_matrix_operand(GN_READ, A, &gn_dense_format, NULL),
              gn_buffer_operand("solver", GN_READ, &lu->pivots, &lu->shape),
              gn_vector_operand("output", GN_WRITTEN_IN_PLACE, x, length));
  GnCall call;
  if (gn_call_begin(&call, function, GN_CALL_DIRECT, &operands) && gn_call_is_trusted(&call))
    solve(&call, lu, A, x, b);
  const int code = end(&call, lu);
  if (code == SUN_SUCCESS || !lu->distributed) return code;
  // x has the sticky error, so its next reduction fails on all ranks.
  gn_clear_last_error(S->sunctx);
  return SUN_SUCCESS;
}
