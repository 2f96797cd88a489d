// The arithmetic of a sparse block matrix.
#include "sunmatrix/sparse/sparse.h"

static GnNamedOperand operand(GnAccess access, SUNMatrix A, const GnBlocks* shape) {
  return gn_matrix_operand(access, A, &gn_sparse_format, shape);
}

static void run(GnCall* call, GnSparseWork work) {
  if (gn_sparse_items(&work) == 0) return;
  gn_call_launched(call,
                   gn_call_is_on_host(call)
                       ? gn_host_run_sparse(&work)
                       : gn_cuda_run_sparse(&work, call->dispatch.launch.stream),
                   2 * work.a.count * work.a.entries);
}

SUNErrCode gn_sparse_zero(SUNMatrix A) {
  GnSparse* a = gn_sparse_of(A);
  GN_OPERANDS(operands, operand(GN_WRITTEN, A, NULL));
  GnCall call;
  if (gn_call_begin(&call, "SUNMatZero", GN_CALL_DIRECT, &operands)) {
    a->arrays.missing_diagonal = 0;
    run(&call, (GnSparseWork){GN_SPARSE_ASSIGN, a->arrays, .keeps_pattern = a->has_fixed_pattern});
  }
  return gn_call_end(&call);
}

static void copy(GnCall* call, const GnSparse* from, GnSparse* to) {
  // A copy with one block may have more entries than its source. With several blocks the counts
  // must be equal, or the later blocks would start at different offsets.
  if (to->arrays.count == 1 ? to->arrays.entries < from->arrays.entries
                            : to->arrays.entries != from->arrays.entries) {
    gn_call_refuse(call, SUN_ERR_ARG_DIMSMISMATCH,
                   "a block has %zu entries in the source, but %zu in the copy",
                   from->arrays.entries, to->arrays.entries);
    return;
  }
  if (!from->has_fixed_pattern)
    to->pattern = gn_new_pattern();
  else if (to->pattern.id != from->pattern.id)
    to->pattern = from->pattern;
  to->arrays.missing_diagonal = from->arrays.missing_diagonal;
  run(call, (GnSparseWork){GN_SPARSE_ASSIGN, to->arrays, .b = from->arrays});
}

SUNErrCode gn_sparse_copy(SUNMatrix A, SUNMatrix B) {
  const GnBlocks shape = gn_shape_of(A);
  GN_OPERANDS(operands, operand(GN_READ, A, NULL), operand(GN_WRITTEN, B, &shape));
  GnCall call;
  if (gn_call_begin(&call, "SUNMatCopy", GN_CALL_DIRECT, &operands))
    copy(&call, gn_sparse_of(A), gn_sparse_of(B));
  return gn_call_end(&call);
}

SUNErrCode gn_sparse_scale_add(GnReal c, SUNMatrix A, SUNMatrix B) {
  GnSparse* a = gn_sparse_of(A);
  const GnSparse* b = gn_sparse_of(B);
  const GnBlocks shape = gn_shape_of(B);
  GN_OPERANDS(operands, operand(GN_READ, B, NULL), operand(GN_WRITTEN, A, &shape));
  GnCall call GN_ENDED_ON_EXCEPTION;
  if (gn_call_begin(&call, "SUNMatScaleAdd", GN_CALL_DIRECT, &operands) &&
      gn_compare_patterns(&call, a, b)) {
    a->arrays.missing_diagonal =
        gn_map(GN_LINEAR_SUM, c, a->arrays.missing_diagonal, 1, b->arrays.missing_diagonal);
    run(&call, (GnSparseWork){GN_SPARSE_SCALE_ADD, a->arrays, b->arrays, .c = c});
  }
  return gn_call_end(&call);
}

static void scale_add_identity(GnCall* call, GnReal c, GnSparse* a) {
  if (a->pattern.lacks_diagonal) {
    // missing_diagonal is updated on the host, so replaying a captured graph would not update it.
    if (!gn_call_may_wait(call)) return;
    a->arrays.missing_diagonal = gn_scale_add_identity(c, a->arrays.missing_diagonal, true);
  }
  run(call, (GnSparseWork){GN_SPARSE_SCALE_ADD_IDENTITY, a->arrays, .c = c});
}

SUNErrCode gn_sparse_scale_add_identity(GnReal c, SUNMatrix A) {
  GnSparse* a = gn_sparse_of(A);
  GN_OPERANDS(operands, operand(GN_WRITTEN, A, NULL));
  GnCall call GN_ENDED_ON_EXCEPTION;
  if (gn_call_begin(&call, "SUNMatScaleAddI", GN_CALL_DIRECT, &operands) &&
      gn_check_pattern(&call, a))
    scale_add_identity(&call, c, a);
  return gn_call_end(&call);
}

SUNErrCode gn_sparse_set_up_product(SUNMatrix A) {
  return gn_check_sparse(A, "SUNMatMatvecSetup") ? SUN_SUCCESS : SUN_ERR_ARG_WRONGTYPE;
}

SUNErrCode gn_sparse_multiply(SUNMatrix A, N_Vector x, N_Vector y) {
  const GnBlocks shape = gn_shape_of(A);
  GN_OPERANDS(operands, gn_vector_operand("input", GN_READ, x, shape.count * shape.columns),
              operand(GN_READ, A, NULL),
              gn_vector_operand("output", GN_WRITTEN, y, gn_row_count(&shape)));
  GnCall call;
  if (gn_call_begin(&call, "SUNMatMatvec", GN_CALL_DIRECT, &operands))
    run(&call, (GnSparseWork){GN_SPARSE_PRODUCT, gn_sparse_of(A)->arrays,
                              .x = gn_call_vector(&call, x), .z = gn_call_vector(&call, y)});
  return gn_call_end(&call);
}

SUNErrCode gn_sparse_expand(const char* function, SUNMatrix A, GnMatrix* dense) {
  GnSparse* a = gn_sparse_of(A);
  GN_OPERANDS(operands, operand(GN_READ, A, &dense->blocks),
              gn_buffer_operand("solver", GN_WRITTEN, &dense->buffer, &dense->blocks));
  GnCall call GN_ENDED_ON_EXCEPTION;
  if (gn_call_begin(&call, function, GN_CALL_DIRECT, &operands) && gn_check_pattern(&call, a))
    run(&call, (GnSparseWork){GN_SPARSE_EXPAND, a->arrays, .z = dense->blocks.values});
  return gn_call_end(&call);
}
