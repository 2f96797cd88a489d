// Making, cloning and destroying a block matrix, and its getters.
#include "common/empty_object.h"
#include "sunmatrix/matrix.h"

static SUNMatrix_ID get_id(SUNMatrix A) { return ((const GnMatrix*)A->content)->id; }

// Callers patch op tables, so a matrix counts as Gnomon's while either of these entries is intact.
GnMatrix* gn_matrix_of(SUNMatrix A) {
  return A && A->ops && (A->ops->getid == get_id || A->ops->clone == gn_matrix_clone) ? A->content
                                                                                      : NULL;
}

GnMatrix* gn_check_matrix(SUNMatrix A, const char* function) {
  GnMatrix* matrix = gn_matrix_of(A);
  if (!matrix)
    gn_report(A ? A->sunctx : NULL, function, A ? SUN_ERR_ARG_WRONGTYPE : SUN_ERR_ARG_CORRUPT,
              "the matrix is %s", A ? "not a block matrix of Gnomon's" : "NULL");
  return matrix;
}

static void fill_op_table(SUNMatrix_Ops ops) {
  ops->getid = get_id;
  ops->clone = gn_matrix_clone;
  ops->destroy = gn_matrix_destroy;
  ops->zero = gn_matrix_zero;
  ops->copy = gn_matrix_copy;
  ops->scaleadd = gn_matrix_scale_add;
  ops->scaleaddi = gn_matrix_scale_add_identity;
  ops->matvec = gn_matrix_multiply;
#if GNOMON_SUNDIALS_HAS_SPACE
  ops->space = gn_matrix_space;
#endif
#if GNOMON_SUNDIALS_HAS_TRANSPOSED_PRODUCT
  ops->mathermitiantransposevec = gn_matrix_multiply_transposed;
#endif
}

SUNMatrix gn_new_matrix(const char* function, N_Vector like, GnBlocks blocks, SUNMatrix_ID id) {
  size_t bytes = sizeof(GnReal);
  if (__builtin_mul_overflow(bytes, blocks.rows, &bytes) ||
      __builtin_mul_overflow(bytes, blocks.columns, &bytes) ||
      __builtin_mul_overflow(bytes, blocks.count, &bytes)) {
    gn_report(like->sunctx, function, SUN_ERR_ARG_OUTOFRANGE,
              "the matrix is too large to allocate");
    return NULL;
  }
  // The buffer comes first, because its helper may throw.
  N_Vector buffer = gn_new_buffer(function, like, gn_private(like)->managed, bytes);
  if (!buffer) return NULL;

  SUNMatrix A = gn_new_empty_matrix(function, sizeof(GnMatrix), like->sunctx);
  if (!A) {
    N_VDestroy_Cuda(buffer);
    return NULL;
  }
  blocks.values = gn_device_array(buffer);
  *(GnMatrix*)A->content = (GnMatrix){.blocks = blocks, .buffer = buffer, .id = id};
  fill_op_table(A->ops);
  return A;
}

SUNMatrix Gnomon_NewBlockMatrix(N_Vector y, sunindextype block_rows, GnomonOrder order) {
  SUNContext sunctx = y ? y->sunctx : NULL;
  const GnStatus problem = gn_vector_problem(y);
  const sunindextype length = gn_failed(problem) ? 0 : gn_content(y)->length;
  if (gn_failed(problem))
    gn_report(sunctx, __func__, problem.code, "the vector %s", problem.what);
  else if ((unsigned)order > GNOMON_ORDER_BY_SPECIES)
    gn_report(sunctx, __func__, SUN_ERR_ARG_OUTOFRANGE, "order %d is unknown", (int)order);
  else if (block_rows < 1 || block_rows > GNOMON_MAX_BLOCK_ROWS)
    gn_report(sunctx, __func__, SUN_ERR_ARG_OUTOFRANGE, "a block must have 1 to %d rows, not %lld",
              GNOMON_MAX_BLOCK_ROWS, (long long)block_rows);
  else if (length < 1 || length % block_rows != 0)
    gn_report(sunctx, __func__, SUN_ERR_ARG_DIMSMISMATCH,
              "the vector's length, %lld, is not a positive multiple of the block's %lld rows",
              (long long)length, (long long)block_rows);
  else
    return gn_new_matrix(__func__, y,
                         (GnBlocks){NULL, (size_t)(length / block_rows), (size_t)block_rows,
                                    (size_t)block_rows, order},
                         SUNMATRIX_CUSTOM);
  return NULL;
}

SUNMatrix gn_matrix_clone(SUNMatrix A) {
  static const char function[] = "SUNMatClone";
  const GnMatrix* matrix = gn_check_matrix(A, function);
  SUNMatrix clone =
      matrix ? gn_new_matrix(function, matrix->buffer, matrix->blocks, matrix->id) : NULL;
  if (clone) *clone->ops = *A->ops;
  return clone;
}

void gn_matrix_destroy(SUNMatrix A) {
  GnMatrix* matrix = A ? gn_check_matrix(A, "SUNMatDestroy") : NULL;
  if (!matrix) return;
  gn_free_jacobian(&matrix->jacobian);
  N_VDestroy_Cuda(matrix->block_pointers);
  N_VDestroy_Cuda(matrix->buffer);
  free(matrix);
  free(A->ops);
  free(A);
}

// ---- Getters

SUNErrCode gn_matrix_space(SUNMatrix A, long* reals, long* integers) {
  static const char function[] = "SUNMatSpace";
  const GnMatrix* matrix = gn_check_matrix(A, function);
  if (!matrix) return SUN_ERR_ARG_WRONGTYPE;
  if (!reals || !integers)
    return gn_report(A->sunctx, function, SUN_ERR_ARG_CORRUPT, "an output is NULL");
  *reals = (long)gn_value_count(&matrix->blocks);
  *integers = 4;  // the fields of the shape
  return SUN_SUCCESS;
}

sunrealtype* Gnomon_GetBlockValues(SUNMatrix A) {
  const GnMatrix* matrix = gn_check_matrix(A, __func__);
  return matrix ? matrix->blocks.values : NULL;
}

sunindextype Gnomon_GetBlockRows(SUNMatrix A) {
  const GnMatrix* matrix = gn_check_matrix(A, __func__);
  return matrix ? (sunindextype)matrix->blocks.rows : 0;
}

sunindextype Gnomon_GetBlockCount(SUNMatrix A) {
  const GnMatrix* matrix = gn_check_matrix(A, __func__);
  return matrix ? (sunindextype)matrix->blocks.count : 0;
}

SUNErrCode Gnomon_ClearMatrixFailure(SUNMatrix A) {
  const GnMatrix* matrix = gn_check_matrix(A, __func__);
  return matrix ? Gnomon_ClearFailure(matrix->buffer) : SUN_ERR_ARG_WRONGTYPE;
}
