#include "sunmatrix/sparse/module.h"

#include <limits.h>

#include "sunmatrix/sparse/sparse.h"

static GnStatus take_stream_of_handle(GnBuffer* buffer, const GnSparseArguments* arguments) {
  cudaStream_t stream = NULL;
  if (gn_is_on_host(buffer->context) || arguments->get_stream(arguments->handle, &stream))
    return gn_buffer_set_stream(buffer, stream);
  return gn_failure(SUN_ERR_ARG_CORRUPT, "the cuSPARSE handle is NULL or has no stream");
}

static SUNMatrix create(const char* function, const GnSparseArguments* arguments,
                        SUNContext sunctx) {
  const GnSparseArguments a = *arguments;
  if (!gn_check_sunctx(sunctx, function)) return NULL;
  if (a.blocks < 1 || a.rows < 1 || a.columns < 1 || a.entries < 0 ||
      (size_t)a.blocks * (size_t)a.entries > SIZE_MAX / 16) {
    gn_report(sunctx, function, SUN_ERR_ARG_OUTOFRANGE,
              "there cannot be %d blocks of %d by %d with %d entries", a.blocks, a.rows, a.columns,
              a.entries);
    return NULL;
  }
  const GnBlocks shape = {NULL, (size_t)a.blocks, (size_t)a.rows, (size_t)a.columns,
                          GNOMON_ORDER_BY_CELL};
  SUNMatrix A GN_UNFINISHED_MATRIX = gn_open_matrix(function, &gn_sparse_format, SUNMATRIX_CUSPARSE,
                                                    shape, (GnPlacement){.sunctx = sunctx});
  if (!A) return NULL;

  GnSparse* sparse = A->content;
  sparse->arrays = (GnSparseBlocks){shape.count, shape.rows, shape.columns,       (size_t)a.entries,
                                    a.values,    a.starts,   .indices = a.indices};
  sparse->pattern = gn_new_pattern();
  sparse->labels = a.labels;
  const GnStatus status = take_stream_of_handle(&sparse->matrix.buffer, arguments);
  if (gn_report_status(sunctx, function, status) != SUN_SUCCESS) return NULL;
  return a.values || gn_sparse_allocate(function, sparse) ? gn_finish_matrix(&A) : NULL;
}

static SUNMatrix clone(SUNMatrix A) { return gn_matrix_clone(A, &gn_sparse_format); }

static int size(const char* function, SUNMatrix A, unsigned dimensions) {
  const GnSparse* sparse = gn_check_sparse(A, function);
  if (!sparse) return -1;
  return (int)gn_matrix_size(function, &sparse->matrix, sparse->arrays.entries, dimensions,
                             INT_MAX);
}

static GnSparseBlocks arrays(const char* function, SUNMatrix A, int first_block) {
  const GnSparse* sparse = gn_check_sparse(A, function);
  if (!sparse) return (GnSparseBlocks){0};
  GnSparseBlocks a = sparse->arrays;
  if ((size_t)first_block >= a.count) {
    gn_report(A->sunctx, function, SUN_ERR_ARG_OUTOFRANGE, "the matrix has no block %d",
              first_block);
    return (GnSparseBlocks){0};
  }
  a.values += (size_t)first_block * a.entries;
  a.count -= (size_t)first_block;
  return a;
}

static GnSparseLabels* labels(const char* function, SUNMatrix A) {
  GnSparse* sparse = gn_check_sparse(A, function);
  return sparse ? &sparse->labels : NULL;
}

static SUNErrCode fix_pattern(const char* function, SUNMatrix A, bool fixed) {
  GnSparse* sparse = gn_check_sparse(A, function);
  if (!sparse) return SUN_ERR_ARG_WRONGTYPE;
  sparse->has_fixed_pattern = fixed;
  sparse->pattern = gn_new_pattern();
  return SUN_SUCCESS;
}

static SUNErrCode take_stream(const char* function, SUNMatrix A, const SUNCudaExecPolicy* policy) {
  GnSparse* sparse = gn_check_sparse(A, function);
  if (!sparse) return SUN_ERR_ARG_WRONGTYPE;
  if (!policy) return SUN_SUCCESS;
  GnBuffer* buffer = &sparse->matrix.buffer;
  cudaStream_t stream = NULL;
  GnStatus status = buffer->context->backend->get_stream(policy, &stream);
  if (!gn_failed(status)) status = gn_buffer_set_stream(buffer, stream);
  return gn_report_status(A->sunctx, function, status);
}

const GnSparseModule* gn_sparse_module(void) {
  static const GnSparseModule module = {.create = create,
                                        .size = size,
                                        .arrays = arrays,
                                        .labels = labels,
                                        .fix_pattern = fix_pattern,
                                        .take_stream = take_stream,
                                        .transfer = gn_sparse_transfer,
                                        .ops = {.clone = clone,
                                                .destroy = gn_matrix_destroy,
                                                .zero = gn_sparse_zero,
                                                .copy = gn_sparse_copy,
                                                .scaleadd = gn_sparse_scale_add,
                                                .scaleaddi = gn_sparse_scale_add_identity,
                                                .matvecsetup = gn_sparse_set_up_product,
                                                .matvec = gn_sparse_multiply}};
  return &module;
}
