#include "sunmatrix/dense/module.h"

#include "sunmatrix/dense/dense.h"

// Waits for the matrix's stream, as SUNDIALS's module does, because the caller's helper may hand
// the memory to another stream at once.
static void wait_and_destroy(SUNMatrix A) {
  static const char function[] = "SUNMatDestroy";
  const GnDense* dense = A ? gn_check_dense(A, function) : NULL;
  if (!dense) return;
  (void)gn_wait_for_matrix(function, &dense->matrix);
  gn_matrix_destroy(A);
}

static SUNErrCode set_up_product(SUNMatrix A) {
  return gn_check_dense(A, "SUNMatMatvecSetup") ? SUN_SUCCESS : SUN_ERR_ARG_WRONGTYPE;
}

static bool check_arguments(const char* function, sunindextype blocks, sunindextype rows,
                            sunindextype columns, SUNMemoryHelper helper, SUNContext sunctx) {
  if (blocks < 1 || rows < 1 || columns < 1)
    gn_report(sunctx, function, SUN_ERR_ARG_OUTOFRANGE,
              "every size must be at least 1, not %lld blocks of %lld by %lld", (long long)blocks,
              (long long)rows, (long long)columns);
  else if (!helper)
    gn_report(sunctx, function, SUN_ERR_ARG_CORRUPT, "the memory helper is NULL");
  else
    return true;
  return false;
}

static SUNMatrix create(const char* function, sunindextype blocks, sunindextype rows,
                        sunindextype columns, SUNMemoryType type, SUNMemoryHelper helper,
                        cudaStream_t stream, SUNContext sunctx) {
  if (!gn_check_sunctx(sunctx, function) ||
      !check_arguments(function, blocks, rows, columns, helper, sunctx))
    return NULL;
  const GnBlocks shape = {NULL, (size_t)blocks, (size_t)rows, (size_t)columns,
                          GNOMON_ORDER_BY_CELL};
  const GnPlacement placement = {
      .sunctx = sunctx, .helper = helper, .managed = type == SUNMEMTYPE_UVM};
  SUNMatrix A GN_UNFINISHED_MATRIX =
      gn_open_matrix(function, &gn_dense_format, SUNMATRIX_MAGMADENSE, shape, placement);
  if (!A) return NULL;

  GnMatrix* matrix = A->content;
  GnStatus status = gn_buffer_set_stream(&matrix->buffer, stream);
  if (type != SUNMEMTYPE_DEVICE && type != SUNMEMTYPE_UVM && !gn_is_on_host(matrix->buffer.context))
    status = gn_failure(SUN_ERR_ARG_OUTOFRANGE, "the memory must be device or managed memory");
  if (gn_report_status(sunctx, function, status) != SUN_SUCCESS ||
      !gn_dense_allocate(function, matrix))
    return NULL;
  A->ops->destroy = wait_and_destroy;
  A->ops->matvecsetup = set_up_product;
  return gn_finish_matrix(&A);
}

static SUNMatrix clone(SUNMatrix A) { return gn_matrix_clone(A, &gn_dense_format); }

static sunindextype size(const char* function, SUNMatrix A, unsigned dimensions) {
  const GnDense* dense = gn_check_dense(A, function);
  if (!dense) return -1;
  return (sunindextype)gn_matrix_size(function, &dense->matrix,
                                      gn_block_size(&dense->matrix.blocks), dimensions,
                                      sizeof(sunindextype) > 4 ? INT64_MAX : INT32_MAX);
}

static GnReal* address(const char* function, SUNMatrix A, sunindextype block, sunindextype column,
                       bool over_all_blocks) {
  GnDense* dense = gn_check_dense(A, function);
  if (!dense) return NULL;
  gn_dense_hand_out(function, dense);
  const GnBlocks* blocks = &dense->matrix.blocks;
  if ((size_t)block < blocks->count &&
      (size_t)column < blocks->columns * (over_all_blocks ? blocks->count : 1))
    return gn_block_at(blocks, (size_t)block) + (size_t)column * blocks->rows;
  gn_report(A->sunctx, function, SUN_ERR_ARG_OUTOFRANGE,
            "the matrix has no column %lld in block %lld", (long long)column, (long long)block);
  return NULL;
}

const GnDenseModule* gn_dense_module(void) {
  static const GnDenseModule module = {.create = create,
                                       .size = size,
                                       .address = address,
                                       .block_pointers = gn_dense_block_pointers,
                                       .transfer = gn_dense_transfer,
                                       .print = gn_dense_print,
                                       .space = gn_dense_space,
                                       .ops = {.clone = clone,
                                               .destroy = wait_and_destroy,
                                               .zero = gn_dense_zero,
                                               .copy = gn_dense_copy,
                                               .scaleadd = gn_dense_scale_add,
                                               .scaleaddi = gn_dense_scale_add_identity,
                                               .matvecsetup = set_up_product,
                                               .matvec = gn_dense_multiply}};
  return &module;
}
