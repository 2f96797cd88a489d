// The block matrix under the names of SUNDIALS's MAGMA module.
#include <stdlib.h>
#include <sunmatrix/sunmatrix_magmadense.h>

#include "compat/dimensions.h"
#include "sunmatrix/matrix.h"

// ---- Constructors

static void destroy_vector(const N_Vector* v) { N_VDestroy_Cuda(*v); }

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

static SUNMatrix new_matrix(const char* function, sunindextype blocks, sunindextype rows,
                            sunindextype columns, SUNMemoryType type, SUNMemoryHelper helper,
                            cudaStream_t stream, SUNContext sunctx) {
  if (!gn_check_sunctx(sunctx, function) ||
      !check_arguments(function, blocks, rows, columns, helper, sunctx))
    return NULL;
  // The matrix takes its backend, helper and stream from a new vector.
  N_Vector like GN_CLEANUP(destroy_vector) =
      N_VNewWithMemHelp_Cuda(0, type == SUNMEMTYPE_UVM, helper, sunctx);
  if (!like || Gnomon_SetStream(like, stream) != SUN_SUCCESS) return NULL;
  if (type != SUNMEMTYPE_DEVICE && type != SUNMEMTYPE_UVM && !gn_computes_in_host_memory(like)) {
    gn_report(sunctx, function, SUN_ERR_ARG_OUTOFRANGE,
              "the memory must be device or managed memory");
    return NULL;
  }
  const GnBlocks shape = {NULL, (size_t)blocks, (size_t)rows, (size_t)columns,
                          GNOMON_ORDER_BY_CELL};
  SUNMatrix A = gn_new_matrix(function, like, shape, SUNMATRIX_MAGMADENSE);
  if (A) {
    A->ops->destroy = SUNMatDestroy_MagmaDense;
    A->ops->matvecsetup = SUNMatMatvecSetup_MagmaDense;
  }
  return A;
}

SUNMatrix SUNMatrix_MagmaDense(sunindextype rows, sunindextype columns, SUNMemoryType type,
                               SUNMemoryHelper helper, void* queue, SUNContext sunctx) {
  return new_matrix(__func__, 1, rows, columns, type, helper, queue, sunctx);
}

SUNMatrix SUNMatrix_MagmaDenseBlock(sunindextype blocks, sunindextype block_rows,
                                    sunindextype block_columns, SUNMemoryType type,
                                    SUNMemoryHelper helper, void* queue, SUNContext sunctx) {
  return new_matrix(__func__, blocks, block_rows, block_columns, type, helper, queue, sunctx);
}

// ---- Sizes

static sunindextype size_of(SUNMatrix A, const char* function, unsigned dimensions) {
  const GnMatrix* matrix = gn_check_matrix(A, function);
  if (!matrix) return -1;
  const GnBlocks* a = &matrix->blocks;
  return (sunindextype)gn_size_of((GnDimensions){a->count, a->rows, a->columns, gn_block_size(a)},
                                  dimensions, sizeof(sunindextype) > 4 ? INT64_MAX : INT32_MAX,
                                  function, A->sunctx);
}

sunindextype SUNMatrix_MagmaDense_Rows(SUNMatrix A) {
  return size_of(A, __func__, GN_BLOCKS | GN_ROWS);
}
sunindextype SUNMatrix_MagmaDense_Columns(SUNMatrix A) {
  return size_of(A, __func__, GN_BLOCKS | GN_COLUMNS);
}
sunindextype SUNMatrix_MagmaDense_LData(SUNMatrix A) {
  return size_of(A, __func__, GN_BLOCKS | GN_ENTRIES);
}
sunindextype SUNMatrix_MagmaDense_NumBlocks(SUNMatrix A) { return size_of(A, __func__, GN_BLOCKS); }
sunindextype SUNMatrix_MagmaDense_BlockRows(SUNMatrix A) { return size_of(A, __func__, GN_ROWS); }
sunindextype SUNMatrix_MagmaDense_BlockColumns(SUNMatrix A) {
  return size_of(A, __func__, GN_COLUMNS);
}
sunindextype SUNMatrix_MagmaDense_BlockLData(SUNMatrix A) {
  return size_of(A, __func__, GN_ENTRIES);
}

// ---- Addresses

// With `over_all_blocks`, the column may lie in a later block.
static GnReal* address_of(SUNMatrix A, const char* function, sunindextype block,
                          sunindextype column, bool over_all_blocks) {
  const GnMatrix* matrix = gn_check_matrix(A, function);
  if (!matrix) return NULL;
  const GnBlocks* blocks = &matrix->blocks;
  if ((size_t)block < blocks->count &&
      (size_t)column < blocks->columns * (over_all_blocks ? blocks->count : 1))
    return gn_block_at(blocks, (size_t)block) + (size_t)column * blocks->rows;
  gn_report(A->sunctx, function, SUN_ERR_ARG_OUTOFRANGE,
            "the matrix has no column %lld in block %lld", (long long)column, (long long)block);
  return NULL;
}

sunrealtype* SUNMatrix_MagmaDense_Data(SUNMatrix A) { return address_of(A, __func__, 0, 0, false); }

sunrealtype* SUNMatrix_MagmaDense_Block(SUNMatrix A, sunindextype block) {
  return address_of(A, __func__, block, 0, false);
}

sunrealtype* SUNMatrix_MagmaDense_Column(SUNMatrix A, sunindextype column) {
  return address_of(A, __func__, 0, column, true);
}

sunrealtype* SUNMatrix_MagmaDense_BlockColumn(SUNMatrix A, sunindextype block,
                                              sunindextype column) {
  return address_of(A, __func__, block, column, false);
}

sunrealtype** SUNMatrix_MagmaDense_BlockData(SUNMatrix A) { return gn_block_pointers(__func__, A); }

// ---- The host

SUNErrCode SUNMatrix_MagmaDense_CopyToDevice(SUNMatrix A, sunrealtype* values) {
  return gn_matrix_transfer(__func__, A, true, values);
}

SUNErrCode SUNMatrix_MagmaDense_CopyFromDevice(SUNMatrix A, sunrealtype* values) {
  return gn_matrix_transfer(__func__, A, false, values);
}

static void print_blocks(const GnBlocks* blocks) {
  for (size_t block = 0; block < blocks->count; block++) {
    for (size_t i = 0; i < blocks->rows; i++) {
      for (size_t j = 0; j < blocks->columns; j++)
        printf(" " GNOMON_PRINT_FORMAT, (double)gn_block_at(blocks, block)[j * blocks->rows + i]);
      printf("\n");
    }
    printf("\n");
  }
}

static void free_values(const GnBlocks* blocks) { free(blocks->values); }

void SUNMatrix_MagmaDense_Print(SUNMatrix A) {
  const GnMatrix* matrix = gn_check_matrix(A, __func__);
  if (!matrix) return;
  GnBlocks copy GN_CLEANUP(free_values) = matrix->blocks;
  copy.values = calloc(gn_value_count(&copy), sizeof(GnReal));
  if (!copy.values)
    gn_report(A->sunctx, __func__, SUN_ERR_MALLOC_FAIL, "no host memory for a copy of the matrix");
  else if (gn_matrix_transfer(__func__, A, false, copy.values) == SUN_SUCCESS)
    print_blocks(&copy);
}  // NOLINT(clang-analyzer-unix.Malloc): it misses cleanups

// ---- The op table

SUNMatrix_ID SUNMatGetID_MagmaDense(SUNMatrix A) {
  (void)A;
  return SUNMATRIX_MAGMADENSE;
}

// It waits for the matrix's stream, as SUNDIALS's does. The caller's helper may hand the memory to
// another stream at once.
void SUNMatDestroy_MagmaDense(SUNMatrix A) {
  const GnMatrix* matrix = A ? gn_check_matrix(A, __func__) : NULL;
  if (!matrix) return;
  (void)Gnomon_GetFailure(matrix->buffer);
  gn_matrix_destroy(A);
}

SUNErrCode SUNMatMatvecSetup_MagmaDense(SUNMatrix A) {
  return gn_check_matrix(A, __func__) ? SUN_SUCCESS : SUN_ERR_ARG_WRONGTYPE;
}

SUNMatrix SUNMatClone_MagmaDense(SUNMatrix A) { return gn_matrix_clone(A); }
SUNErrCode SUNMatZero_MagmaDense(SUNMatrix A) { return gn_matrix_zero(A); }
SUNErrCode SUNMatCopy_MagmaDense(SUNMatrix A, SUNMatrix B) { return gn_matrix_copy(A, B); }

SUNErrCode SUNMatScaleAdd_MagmaDense(sunrealtype c, SUNMatrix A, SUNMatrix B) {
  return gn_matrix_scale_add(c, A, B);
}

SUNErrCode SUNMatScaleAddI_MagmaDense(sunrealtype c, SUNMatrix A) {
  return gn_matrix_scale_add_identity(c, A);
}

SUNErrCode SUNMatMatvec_MagmaDense(SUNMatrix A, N_Vector x, N_Vector y) {
  return gn_matrix_multiply(A, x, y);
}

SUNErrCode SUNMatSpace_MagmaDense(SUNMatrix A, long* reals, long* integers) {
  return gn_matrix_space(A, reals, integers);
}
