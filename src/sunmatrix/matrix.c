// The life cycle of a block matrix of any format, and its stream and sticky error.
#include "sunmatrix/matrix.h"

#include "common/empty_object.h"
#include "sunmatrix/failed_clone.h"

static SUNMatrix_ID get_id(SUNMatrix A) { return ((const GnMatrix*)A->content)->id; }

SUNMatrix gn_matrix_clone(SUNMatrix A, const GnFormat* format) {
  static const char function[] = "SUNMatClone";
  const GnMatrix* origin = gn_check_matrix(A, format, function);
  if (!origin) return NULL;
  SUNMatrix B GN_UNFINISHED_MATRIX = gn_open_matrix(
      function, origin->format, origin->id, origin->blocks, gn_beside_buffer(&origin->buffer));
  // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it misses cleanups
  if (!B || !origin->format->complete_clone(function, B->content, origin)) return NULL;
  ((GnMatrix*)B->content)->is_distributed = origin->is_distributed;
  *B->ops = *A->ops;
  return gn_finish_matrix(&B);
}

static SUNMatrix clone(SUNMatrix A) {
  SUNMatrix B = gn_matrix_clone(A, NULL);
  if (B) return B;
  (void)gn_local_outcome(A, SUN_ERR_MEM_FAIL);
  return gn_failed_clone();
}

// Callers patch op tables, so a matrix counts as Gnomon's while either of these entries is intact.
GnMatrix* gn_matrix_of(SUNMatrix A, const GnFormat* format) {
  if (!A || !A->ops || (A->ops->getid != get_id && A->ops->clone != clone)) return NULL;
  GnMatrix* matrix = A->content;
  return !format || matrix->format == format ? matrix : NULL;
}

GnMatrix* gn_check_matrix(SUNMatrix A, const GnFormat* format, const char* function) {
  GnMatrix* matrix = gn_matrix_of(A, format);
  if (!A)
    gn_report(NULL, function, SUN_ERR_ARG_CORRUPT, "the matrix is NULL");
  else if (A == gn_failed_clone())
    gn_report(NULL, function, SUN_ERR_MEM_FAIL, GN_FAILED_CLONE_PROBLEM);
  else if (!matrix)
    gn_report(A->sunctx, function, SUN_ERR_ARG_WRONGTYPE,
              "the matrix is not a %s matrix of Gnomon's", format ? format->name : "block");
  return matrix;
}

SUNMatrix gn_open_matrix(const char* function, const GnFormat* format, SUNMatrix_ID id,
                         GnBlocks shape, GnPlacement placement) {
  SUNMatrix A GN_UNFINISHED_MATRIX =
      gn_new_empty_matrix(function, format->content_bytes, placement.sunctx);
  if (!A) return NULL;
  GnMatrix* matrix = A->content;
  shape.values = NULL;
  *matrix = (GnMatrix){format, id, .blocks = shape};
  A->ops->getid = get_id;
  A->ops->clone = clone;
  A->ops->destroy = gn_matrix_destroy;
  format->fill_op_table(A->ops);
  // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it misses cleanups
  return gn_buffer_open(&matrix->buffer, function, placement) ? gn_finish_matrix(&A) : NULL;
}

void gn_matrix_destroy(SUNMatrix A) {
  GnMatrix* matrix = A ? gn_check_matrix(A, NULL, "SUNMatDestroy") : NULL;
  if (!matrix) return;
  matrix->format->release(matrix);
  gn_buffer_close(&matrix->buffer);
  free(matrix);
  free(A->ops);
  free(A);
}

SUNErrCode gn_local_outcome(SUNMatrix A, SUNErrCode code) {
  const GnMatrix* matrix = code == SUN_SUCCESS ? NULL : gn_matrix_of(A, NULL);
  if (!matrix || !matrix->is_distributed) return code;
  gn_set_sticky_error(matrix->buffer.context, code);
  gn_clear_last_error(A->sunctx);  // which a solver may check too
  return SUN_SUCCESS;
}

int64_t gn_matrix_size(const char* function, const GnMatrix* matrix, size_t entries,
                       unsigned chosen, int64_t limit) {
  const GnBlocks* a = &matrix->blocks;
  const size_t size = (chosen & GN_BLOCKS ? a->count : 1) * (chosen & GN_ROWS ? a->rows : 1) *
                      (chosen & GN_COLUMNS ? a->columns : 1) * (chosen & GN_ENTRIES ? entries : 1);
  if (size <= (size_t)limit) return (int64_t)size;
  gn_report(matrix->buffer.sunctx, function, SUN_ERR_ARG_OUTOFRANGE,
            "%zu does not fit in the type of the result", size);
  return -1;
}

// ---- The stream and the sticky error

SUNErrCode gn_wait_for_matrix(const char* function, const GnMatrix* matrix) {
  return gn_report_status(matrix->buffer.sunctx, function, gn_buffer_wait(&matrix->buffer, false));
}

SUNErrCode Gnomon_GetMatrixStream(SUNMatrix A, cudaStream_t* stream) {
  const GnMatrix* matrix = gn_check_matrix(A, NULL, __func__);
  if (!matrix) return SUN_ERR_ARG_WRONGTYPE;
  if (!stream) return gn_report(A->sunctx, __func__, SUN_ERR_ARG_CORRUPT, "the output is NULL");
  return gn_report_status(A->sunctx, __func__, gn_buffer_stream(&matrix->buffer, stream));
}

SUNErrCode Gnomon_SetMatrixStream(SUNMatrix A, cudaStream_t stream) {
  GnMatrix* matrix = gn_check_matrix(A, NULL, __func__);
  if (!matrix) return SUN_ERR_ARG_WRONGTYPE;
  const GnStatus status = gn_buffer_set_stream(&matrix->buffer, stream);
  if (!gn_failed(status)) matrix->has_moved = true;
  return gn_report_status(A->sunctx, __func__, status);
}

SUNErrCode Gnomon_ClearMatrixFailure(SUNMatrix A) {
  const GnMatrix* matrix = gn_check_matrix(A, NULL, __func__);
  if (!matrix) return SUN_ERR_ARG_WRONGTYPE;
  const SUNErrCode code = gn_wait_for_matrix(__func__, matrix);
  if (code == SUN_SUCCESS) atomic_store(&matrix->buffer.context->sticky_error, SUN_SUCCESS);
  return code;
}
