// Making a dense block matrix, and its getters.
#include "sunmatrix/dense/dense.h"

static void fill_op_table(SUNMatrix_Ops ops) {
  ops->zero = gn_dense_zero;
  ops->copy = gn_dense_copy;
  ops->scaleadd = gn_dense_scale_add;
  ops->scaleaddi = gn_dense_scale_add_identity;
  ops->matvec = gn_dense_multiply;
#if GNOMON_SUNDIALS_HAS_SPACE
  ops->space = gn_dense_space;
#endif
#if GNOMON_SUNDIALS_HAS_TRANSPOSED_PRODUCT
  ops->mathermitiantransposevec = gn_dense_multiply_transposed;
#endif
}

bool gn_dense_allocate(const char* function, GnMatrix* matrix) {
  GnBlocks* blocks = &matrix->blocks;
  size_t bytes = sizeof(GnReal);
  if (__builtin_mul_overflow(bytes, blocks->rows, &bytes) ||
      __builtin_mul_overflow(bytes, blocks->columns, &bytes) ||
      __builtin_mul_overflow(bytes, blocks->count, &bytes)) {
    gn_report(matrix->buffer.sunctx, function, SUN_ERR_ARG_OUTOFRANGE,
              "the matrix is too large to allocate");
    return false;
  }
  if (!gn_buffer_allocate(&matrix->buffer, function, bytes, "dense blocks")) return false;
  blocks->values = gn_buffer_array(&matrix->buffer);
  ((GnDense*)matrix)->uninitialised_version = matrix->buffer.version;
  return true;
}

static bool complete_clone(const char* function, GnMatrix* clone, const GnMatrix* origin) {
  (void)origin;
  return gn_dense_allocate(function, clone);
}

static void release(GnMatrix* matrix) {
  GnDense* dense = (GnDense*)matrix;
  if (dense->jacobian) dense->free_jacobian(dense->jacobian);
  gn_buffer_close(&dense->block_pointers);
}

const GnFormat gn_dense_format = {"dense block", sizeof(GnDense), fill_op_table, complete_clone,
                                  release};

SUNMatrix gn_new_dense(const char* function, SUNMatrix_ID id, GnBlocks shape,
                       GnPlacement placement) {
  SUNMatrix A GN_UNFINISHED_MATRIX =
      gn_open_matrix(function, &gn_dense_format, id, shape, placement);
  return A && gn_dense_allocate(function, A->content) ? gn_finish_matrix(&A) : NULL;
}

static SUNMatrix new_for_local_vector(const char* function, N_Vector y, sunindextype block_rows,
                                      GnomonOrder order) {
  SUNContext sunctx = y ? y->sunctx : NULL;
  const bool may_be_empty = gn_distributed_vector(y) != NULL;
  const GnStatus problem = gn_unwrap_local(&y, NULL);
  const sunindextype length = gn_failed(problem) ? 0 : gn_content(y)->length;
  if (gn_failed(problem))
    gn_report(sunctx, function, problem.code, "the vector %s", problem.what);
  else if ((unsigned)order > GNOMON_ORDER_BY_SPECIES)
    gn_report(sunctx, function, SUN_ERR_ARG_OUTOFRANGE, "order %d is unknown", (int)order);
  else if (block_rows < 1 || block_rows > GNOMON_MAX_BLOCK_ROWS)
    gn_report(sunctx, function, SUN_ERR_ARG_OUTOFRANGE, "a block must have 1 to %d rows, not %lld",
              GNOMON_MAX_BLOCK_ROWS, (long long)block_rows);
  else if (length < (may_be_empty ? 0 : 1) || length % block_rows != 0)
    gn_report(sunctx, function, SUN_ERR_ARG_DIMSMISMATCH,
              "the vector's length, %lld, is not a positive multiple of the block's %lld rows",
              (long long)length, (long long)block_rows);
  else
    return gn_new_dense(function, SUNMATRIX_CUSTOM,
                        (GnBlocks){NULL, (size_t)(length / block_rows), (size_t)block_rows,
                                   (size_t)block_rows, order},
                        gn_beside_vector(y, gn_private(y)->managed));
  return NULL;
}

SUNMatrix Gnomon_NewBlockMatrix(N_Vector y, sunindextype block_rows, GnomonOrder order) {
  N_Vector distributed = gn_distributed_vector(y);
  SUNMatrix A GN_UNFINISHED_MATRIX = new_for_local_vector(__func__, y, block_rows, order);
  if (gn_agree(distributed, __func__, A ? 0 : -1) != 0 || !A) return NULL;
  ((GnMatrix*)A->content)->is_distributed = distributed != NULL;
  return gn_finish_matrix(&A);
}

// ---- Getters

SUNErrCode gn_dense_space(SUNMatrix A, long* reals, long* integers) {
  static const char function[] = "SUNMatSpace";
  const GnDense* dense = gn_check_dense(A, function);
  if (!dense) return SUN_ERR_ARG_WRONGTYPE;
  if (!reals || !integers)
    return gn_report(A->sunctx, function, SUN_ERR_ARG_CORRUPT, "an output is NULL");
  *reals = (long)gn_value_count(&dense->matrix.blocks);
  *integers = 4;  // the fields of the shape
  return SUN_SUCCESS;
}

void gn_dense_hand_out(const char* function, GnDense* dense) {
  GnBuffer* buffer = &dense->matrix.buffer;
  dense->uninitialised_version = 0;
  if (gn_memory_type(buffer->context, buffer->managed) != SUNMEMTYPE_UVM) return;
  buffer->in_use_on_host = true;
  (void)gn_report_status(buffer->sunctx, function, gn_buffer_wait(buffer, true));
}

sunrealtype* Gnomon_GetBlockValues(SUNMatrix A) {
  GnDense* dense = gn_check_dense(A, __func__);
  if (!dense) return NULL;
  gn_dense_hand_out(__func__, dense);
  return dense->matrix.blocks.values;
}

sunindextype Gnomon_GetBlockRows(SUNMatrix A) {
  const GnMatrix* matrix = gn_check_matrix(A, NULL, __func__);
  return matrix ? (sunindextype)matrix->blocks.rows : 0;
}

sunindextype Gnomon_GetBlockCount(SUNMatrix A) {
  const GnMatrix* matrix = gn_check_matrix(A, NULL, __func__);
  return matrix ? (sunindextype)matrix->blocks.count : 0;
}
