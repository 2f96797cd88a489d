#include "sunmatrix/sparse.h"

bool gn_sparse_allocate(const char* function, GnSparse* sparse, N_Vector like) {
  GnSparseBlocks* a = &sparse->blocks;
  const size_t values = a->count * a->entries;
  const size_t bytes = a->values
                           ? sizeof(GnReal)
                           : values * sizeof(GnReal) + (a->rows + 1 + a->entries) * sizeof(int);
  sparse->buffer = gn_new_buffer(function, like, false, bytes);
  if (!sparse->buffer || a->values) return sparse->buffer != NULL;
  a->values = gn_device_array(sparse->buffer);
  a->starts = (void*)(a->values + values);
  a->indices = a->starts + a->rows + 1;
  return true;
}

// ---- Checks

static GnOperand operand_of(const GnSparse* sparse) {
  return gn_only_if(sparse != NULL, gn_one(sparse ? sparse->buffer : NULL));
}

static bool require_sparse(GnCall* call, const GnSparse* sparse) {
  if (!sparse && !gn_failed(call->status))
    gn_call_refuse(call, SUN_ERR_ARG_WRONGTYPE,
                   "a matrix is NULL, or not a sparse matrix of Gnomon's");
  return sparse && !gn_failed(call->status);
}

static GnBlocks shape_of(const GnSparse* sparse) {
  return (GnBlocks){NULL, sparse->blocks.count, sparse->blocks.rows, sparse->blocks.columns,
                    GNOMON_ORDER_BY_CELL};
}

static bool require_pair(GnCall* call, const GnSparse* input, const GnSparse* output) {
  return require_sparse(call, input) && require_sparse(call, output) &&
         gn_require_same_shape(call, shape_of(output), shape_of(input));
}

// ---- Operations

static void run(GnCall* call, GnSparseWork work) {
  if (gn_sparse_items(&work) == 0) return;
  call->status = gn_matrix_backend(call)->run_sparse(&work, call->dispatch.launch.stream);
  gn_count_launch(call, 2 * work.a.count * work.a.entries);
}

SUNErrCode gn_sparse_zero(const GnSparse* a) {
  const GnOperands operands = {1, 1, .z = operand_of(a)};
  GnCall call;
  (void)gn_call_begin(&call, "SUNMatZero", GN_CALL_DIRECT, &operands);
  if (require_sparse(&call, a))
    run(&call, (GnSparseWork){GN_SPARSE_ASSIGN, a->blocks, .keeps_pattern = a->has_fixed_pattern});
  return gn_call_end(&call);
}

SUNErrCode gn_sparse_copy(const GnSparse* from, const GnSparse* to) {
  const GnOperands operands = {1, 1, .x = operand_of(from), .z = operand_of(to)};
  GnCall call;
  (void)gn_call_begin(&call, "SUNMatCopy", GN_CALL_DIRECT, &operands);
  if (!require_pair(&call, from, to)) return gn_call_end(&call);
  // A single block may have room to spare. With several, that would move the later ones.
  if (to->blocks.count == 1 ? to->blocks.entries < from->blocks.entries
                            : to->blocks.entries != from->blocks.entries)
    gn_call_refuse(&call, SUN_ERR_ARG_DIMSMISMATCH,
                   "a block has %zu entries in the source, but %zu in the copy",
                   from->blocks.entries, to->blocks.entries);
  else
    run(&call, (GnSparseWork){GN_SPARSE_ASSIGN, to->blocks, .b = from->blocks});
  return gn_call_end(&call);
}

SUNErrCode gn_sparse_scale_add(GnReal c, const GnSparse* a, const GnSparse* b) {
  const GnOperands operands = {1, 1, .x = operand_of(b), .z = operand_of(a)};
  GnCall call GN_ENDED_ON_EXCEPTION;
  (void)gn_call_begin(&call, "SUNMatScaleAdd", GN_CALL_DIRECT, &operands);
  if (require_pair(&call, b, a) && gn_require_same_pattern(&call, a, b))
    run(&call, (GnSparseWork){GN_SPARSE_SCALE_ADD, a->blocks, b->blocks, .c = c});
  return gn_call_end(&call);
}

SUNErrCode gn_sparse_scale_add_identity(GnReal c, const GnSparse* a) {
  const GnOperands operands = {1, 1, .z = operand_of(a)};
  GnCall call GN_ENDED_ON_EXCEPTION;
  (void)gn_call_begin(&call, "SUNMatScaleAddI", GN_CALL_DIRECT, &operands);
  if (require_sparse(&call, a) && gn_require_valid_pattern(&call, a, true))
    run(&call, (GnSparseWork){GN_SPARSE_SCALE_ADD_IDENTITY, a->blocks, .c = c});
  return gn_call_end(&call);
}

SUNErrCode gn_sparse_multiply(const GnSparse* a, N_Vector x, N_Vector y) {
  const GnOperands operands = {
      1, 1, .x = gn_one(x), .y = operand_of(a), .z = gn_one(y), .any_lengths = true};
  GnCall call;
  (void)gn_call_begin(&call, "SUNMatMatvec", GN_CALL_DIRECT, &operands);
  if (require_sparse(&call, a) && gn_require_vectors(&call, x, a->blocks.count * a->blocks.columns,
                                                     y, a->blocks.count * a->blocks.rows, false))
    run(&call, (GnSparseWork){GN_SPARSE_PRODUCT, a->blocks, .x = gn_device_array(x),
                              .z = gn_device_array(y)});
  return gn_call_end(&call);
}

SUNErrCode gn_sparse_expand(const char* function, const GnSparse* a, SUNMatrix dense) {
  GnMatrix* matrix = gn_matrix_of(dense);
  const GnOperands operands = {1, 1, .x = operand_of(a), .z = gn_matrix_operand(matrix)};
  GnCall call GN_ENDED_ON_EXCEPTION;
  (void)gn_call_begin(&call, function, GN_CALL_DIRECT, &operands);
  if (require_sparse(&call, a) && gn_require_matrix(&call, matrix) &&
      gn_require_same_shape(&call, shape_of(a), matrix->blocks) &&
      gn_require_valid_pattern(&call, a, false)) {
    matrix->factored_by = NULL;
    run(&call, (GnSparseWork){GN_SPARSE_EXPAND, a->blocks, .z = matrix->blocks.values});
  }
  return gn_call_end(&call);
}

SUNErrCode gn_sparse_transfer(const char* function, const GnSparse* a, bool to_device,
                              GnSparseBlocks host) {
  const GnOperands operands = {1, 1, .x = gn_only_if(!to_device, operand_of(a)),
                               .z = gn_only_if(to_device, operand_of(a))};
  GnCall call GN_ENDED_ON_EXCEPTION;
  (void)gn_call_begin(&call, function, GN_CALL_DIRECT, &operands);
  if (require_sparse(&call, a) && gn_copy_sparse_arrays(&call, a, to_device, host))
    call.status = call.inherited;
  return gn_call_end(&call);
}
