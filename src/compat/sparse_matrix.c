// The sparse matrix under the names of SUNDIALS's cuSPARSE module.
#include <limits.h>

#include "common/empty_object.h"
#include "compat/dimensions.h"
#include "compat/sparse_content.h"

// ---- Constructors

static void fill_op_table(SUNMatrix_Ops ops) {
  ops->getid = SUNMatGetID_cuSparse;
  ops->clone = SUNMatClone_cuSparse;
  ops->destroy = SUNMatDestroy_cuSparse;
  ops->zero = SUNMatZero_cuSparse;
  ops->copy = SUNMatCopy_cuSparse;
  ops->scaleadd = SUNMatScaleAdd_cuSparse;
  ops->scaleaddi = SUNMatScaleAddI_cuSparse;
  ops->matvecsetup = SUNMatMatvecSetup_cuSparse;
  ops->matvec = SUNMatMatvec_cuSparse;
}

static SUNMatrix new_like(const char* function, GnSparseContent content, N_Vector like) {
  if (!gn_sparse_allocate(function, &content.sparse, like)) return NULL;
  SUNMatrix A = gn_new_empty_matrix(function, sizeof content, like->sunctx);
  if (!A) {
    N_VDestroy_Cuda(content.sparse.buffer);
    return NULL;
  }
  *(GnSparseContent*)A->content = content;
  fill_op_table(A->ops);
  return A;
}

static bool follow_handle(const char* function, N_Vector v, cusparseHandle_t handle) {
  if (gn_computes_in_host_memory(v)) return true;
  cudaStream_t stream = NULL;
  if (handle && cusparseGetStream(handle, &stream) == CUSPARSE_STATUS_SUCCESS)
    return Gnomon_SetStream(v, stream) == SUN_SUCCESS;
  gn_report(v->sunctx, function, SUN_ERR_ARG_CORRUPT,
            "the cuSPARSE handle is NULL or has no stream");
  return false;
}

static void destroy_vector(const N_Vector* v) { N_VDestroy_Cuda(*v); }

// `content` has all but its sizes and its buffer.
static SUNMatrix new_matrix(const char* function, GnSparseContent content, int blocks, int rows,
                            int columns, int entries, cusparseHandle_t handle, SUNContext sunctx) {
  if (!gn_check_sunctx(sunctx, function)) return NULL;
  if (blocks < 1 || rows < 1 || columns < 1 || entries < 0 ||
      (size_t)blocks * (size_t)entries > SIZE_MAX / 16) {
    gn_report(sunctx, function, SUN_ERR_ARG_OUTOFRANGE,
              "there cannot be %d blocks of %d by %d with %d entries", blocks, rows, columns,
              entries);
    return NULL;
  }
  GnSparseBlocks* a = &content.sparse.blocks;
  *a = (GnSparseBlocks){(size_t)blocks, (size_t)rows, (size_t)columns, (size_t)entries,
                        a->values,      a->starts,    a->indices};
  // The matrix takes its backend and helper from a new vector.
  N_Vector like GN_CLEANUP(destroy_vector) = N_VNewEmpty_Cuda(sunctx);
  return like && follow_handle(function, like, handle) ? new_like(function, content, like) : NULL;
}

SUNMatrix SUNMatrix_cuSparse_NewCSR(int rows, int columns, int entries, cusparseHandle_t handle,
                                    SUNContext sunctx) {
  return new_matrix(__func__, (GnSparseContent){.type = SUNMAT_CUSPARSE_CSR}, 1, rows, columns,
                    entries, handle, sunctx);
}

SUNMatrix SUNMatrix_cuSparse_MakeCSR(cusparseMatDescr_t descriptor, int rows, int columns,
                                     int entries, int* row_starts, int* column_indices,
                                     sunrealtype* values, cusparseHandle_t handle,
                                     SUNContext sunctx) {
  if (!descriptor || !row_starts || !column_indices || !values) {
    gn_report(sunctx, __func__, SUN_ERR_ARG_CORRUPT, "the descriptor or an array is NULL");
    return NULL;
  }
  if (cusparseGetMatIndexBase(descriptor) != CUSPARSE_INDEX_BASE_ZERO ||
      cusparseGetMatType(descriptor) != CUSPARSE_MATRIX_TYPE_GENERAL) {
    gn_report(sunctx, __func__, SUN_ERR_ARG_INCOMPATIBLE,
              "the matrix must be general, with indices that count from 0");
    return NULL;
  }
  GnSparseContent content = {.type = SUNMAT_CUSPARSE_CSR, .descriptor = descriptor};
  content.sparse.blocks.values = values;
  content.sparse.blocks.starts = row_starts;
  content.sparse.blocks.indices = column_indices;
  return new_matrix(__func__, content, 1, rows, columns, entries, handle, sunctx);
}

SUNMatrix SUNMatrix_cuSparse_NewBlockCSR(int blocks, int block_rows, int block_columns,
                                         int block_entries, cusparseHandle_t handle,
                                         SUNContext sunctx) {
  if (block_rows == block_columns)
    return new_matrix(__func__, (GnSparseContent){.type = SUNMAT_CUSPARSE_BCSR}, blocks, block_rows,
                      block_columns, block_entries, handle, sunctx);
  gn_report(sunctx, __func__, SUN_ERR_ARG_DIMSMISMATCH, "the blocks are not square: %d by %d",
            block_rows, block_columns);
  return NULL;
}

SUNMatrix SUNMatClone_cuSparse(SUNMatrix A) {
  const GnSparseContent* origin = gn_check_sparse(A, __func__);
  if (!origin) return NULL;
  GnSparseContent content = {origin->sparse, .type = origin->type};
  content.sparse.blocks.values = NULL;
  SUNMatrix clone = new_like(__func__, content, origin->sparse.buffer);
  if (clone) *clone->ops = *A->ops;
  return clone;
}

void SUNMatDestroy_cuSparse(SUNMatrix A) {
  GnSparseContent* content = A ? gn_check_sparse(A, __func__) : NULL;
  if (!content) return;
  if (content->owns_descriptor) (void)cusparseDestroyMatDescr(content->descriptor);
  N_VDestroy_Cuda(content->sparse.buffer);
  free(content);
  free(A->ops);
  free(A);
}

// ---- Sizes

static int size_of(SUNMatrix A, const char* function, unsigned dimensions) {
  const GnSparseContent* content = gn_check_sparse(A, function);
  if (!content) return -1;
  const GnSparseBlocks* a = &content->sparse.blocks;
  return (int)gn_size_of((GnDimensions){a->count, a->rows, a->columns, a->entries}, dimensions,
                         INT_MAX, function, A->sunctx);
}

int SUNMatrix_cuSparse_Rows(SUNMatrix A) { return size_of(A, __func__, GN_BLOCKS | GN_ROWS); }
int SUNMatrix_cuSparse_Columns(SUNMatrix A) { return size_of(A, __func__, GN_BLOCKS | GN_COLUMNS); }
int SUNMatrix_cuSparse_NNZ(SUNMatrix A) { return size_of(A, __func__, GN_BLOCKS | GN_ENTRIES); }
int SUNMatrix_cuSparse_NumBlocks(SUNMatrix A) { return size_of(A, __func__, GN_BLOCKS); }
int SUNMatrix_cuSparse_BlockRows(SUNMatrix A) { return size_of(A, __func__, GN_ROWS); }
int SUNMatrix_cuSparse_BlockColumns(SUNMatrix A) { return size_of(A, __func__, GN_COLUMNS); }
int SUNMatrix_cuSparse_BlockNNZ(SUNMatrix A) { return size_of(A, __func__, GN_ENTRIES); }

int SUNMatrix_cuSparse_SparseType(SUNMatrix A) {
  const GnSparseContent* content = gn_check_sparse(A, __func__);
  return content ? content->type : -1;
}

// ---- Addresses

static GnSparseBlocks blocks_of(SUNMatrix A, const char* function) {
  const GnSparseContent* content = gn_check_sparse(A, function);
  return content ? content->sparse.blocks : (GnSparseBlocks){0};
}

int* SUNMatrix_cuSparse_IndexPointers(SUNMatrix A) { return blocks_of(A, __func__).starts; }
int* SUNMatrix_cuSparse_IndexValues(SUNMatrix A) { return blocks_of(A, __func__).indices; }
sunrealtype* SUNMatrix_cuSparse_Data(SUNMatrix A) { return blocks_of(A, __func__).values; }

sunrealtype* SUNMatrix_cuSparse_BlockData(SUNMatrix A, int block) {
  const GnSparseBlocks a = blocks_of(A, __func__);
  if ((size_t)block < a.count) return a.values + (size_t)block * a.entries;
  if (a.count > 0)
    gn_report(A->sunctx, __func__, SUN_ERR_ARG_OUTOFRANGE, "the matrix has no block %d", block);
  return NULL;
}

// A new descriptor says that the matrix is general, and that its indices count from 0.
cusparseMatDescr_t SUNMatrix_cuSparse_MatDescr(SUNMatrix A) {
  GnSparseContent* content = gn_check_sparse(A, __func__);
  if (!content || content->descriptor) return content ? content->descriptor : NULL;
  content->owns_descriptor =
      cusparseCreateMatDescr(&content->descriptor) == CUSPARSE_STATUS_SUCCESS;
  if (content->owns_descriptor) return content->descriptor;
  gn_report(A->sunctx, __func__, SUN_ERR_EXT_FAIL, "cuSPARSE could not make a descriptor");
  return NULL;
}

// ---- Settings

SUNErrCode SUNMatrix_cuSparse_SetFixedPattern(SUNMatrix A, sunbooleantype fixed) {
  GnSparseContent* content = gn_check_sparse(A, __func__);
  if (!content) return SUN_ERR_ARG_WRONGTYPE;
  content->sparse.has_fixed_pattern = fixed != SUNFALSE;
  return SUN_SUCCESS;
}

SUNErrCode SUNMatrix_cuSparse_SetKernelExecPolicy(SUNMatrix A, SUNCudaExecPolicy* policy) {
  const GnSparseContent* content = gn_check_sparse(A, __func__);
  if (!content) return SUN_ERR_ARG_WRONGTYPE;
  return policy ? gn_take_stream_of(__func__, content->sparse.buffer, policy) : SUN_SUCCESS;
}

SUNErrCode Gnomon_ClearSparseMatrixFailure(SUNMatrix A) {
  const GnSparseContent* content = gn_check_sparse(A, __func__);
  return content ? Gnomon_ClearFailure(content->sparse.buffer) : SUN_ERR_ARG_WRONGTYPE;
}

// ---- Operations

// NOLINTBEGIN(readability-non-const-parameter): SUNDIALS fixes the signatures
SUNErrCode SUNMatrix_cuSparse_CopyToDevice(SUNMatrix A, sunrealtype* values, int* row_starts,
                                           int* column_indices) {
  return gn_sparse_transfer(
      __func__, gn_sparse_of(A), true,
      (GnSparseBlocks){.values = values, .starts = row_starts, .indices = column_indices});
}

SUNErrCode SUNMatrix_cuSparse_CopyFromDevice(SUNMatrix A, sunrealtype* values, int* row_starts,
                                             int* column_indices) {
  return gn_sparse_transfer(
      __func__, gn_sparse_of(A), false,
      (GnSparseBlocks){.values = values, .starts = row_starts, .indices = column_indices});
}
// NOLINTEND(readability-non-const-parameter)

SUNMatrix_ID SUNMatGetID_cuSparse(SUNMatrix A) {
  (void)A;
  return SUNMATRIX_CUSPARSE;
}

SUNErrCode SUNMatZero_cuSparse(SUNMatrix A) { return gn_sparse_zero(gn_sparse_of(A)); }

SUNErrCode SUNMatCopy_cuSparse(SUNMatrix A, SUNMatrix B) {
  return gn_sparse_copy(gn_sparse_of(A), gn_sparse_of(B));
}

SUNErrCode SUNMatScaleAdd_cuSparse(sunrealtype c, SUNMatrix A, SUNMatrix B) {
  return gn_sparse_scale_add(c, gn_sparse_of(A), gn_sparse_of(B));
}

SUNErrCode SUNMatScaleAddI_cuSparse(sunrealtype c, SUNMatrix A) {
  return gn_sparse_scale_add_identity(c, gn_sparse_of(A));
}

SUNErrCode SUNMatMatvecSetup_cuSparse(SUNMatrix A) {
  return gn_check_sparse(A, __func__) ? SUN_SUCCESS : SUN_ERR_ARG_WRONGTYPE;
}

SUNErrCode SUNMatMatvec_cuSparse(SUNMatrix A, N_Vector x, N_Vector y) {
  return gn_sparse_multiply(gn_sparse_of(A), x, y);
}
