// The sparse block matrix under the names of SUNDIALS's cuSPARSE module. The calls of cuSPARSE are
// here, so that no other library links it.
#include <sunmatrix/sunmatrix_cusparse.h>

#include "sunmatrix/sparse/module.h"

// ---- Constructors

static bool get_stream(void* handle, cudaStream_t* stream) {
  return handle && cusparseGetStream(handle, stream) == CUSPARSE_STATUS_SUCCESS;
}

static GnSparseArguments arguments_of(int type, int blocks, int rows, int columns, int entries,
                                      cusparseHandle_t handle) {
  return (GnSparseArguments){
      blocks,          rows, columns, entries, .labels = {.type = type}, .get_stream = get_stream,
      .handle = handle};
}

SUNMatrix SUNMatrix_cuSparse_NewCSR(int rows, int columns, int entries, cusparseHandle_t handle,
                                    SUNContext sunctx) {
  const GnSparseArguments arguments =
      arguments_of(SUNMAT_CUSPARSE_CSR, 1, rows, columns, entries, handle);
  return gn_sparse_module()->create(__func__, &arguments, sunctx);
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
  GnSparseArguments arguments =
      arguments_of(SUNMAT_CUSPARSE_CSR, 1, rows, columns, entries, handle);
  arguments.values = values;
  arguments.starts = row_starts;
  arguments.indices = column_indices;
  arguments.labels.descriptor = descriptor;
  return gn_sparse_module()->create(__func__, &arguments, sunctx);
}

SUNMatrix SUNMatrix_cuSparse_NewBlockCSR(int blocks, int block_rows, int block_columns,
                                         int block_entries, cusparseHandle_t handle,
                                         SUNContext sunctx) {
  if (block_rows != block_columns) {
    gn_report(sunctx, __func__, SUN_ERR_ARG_DIMSMISMATCH, "the blocks are not square: %d by %d",
              block_rows, block_columns);
    return NULL;
  }
  const GnSparseArguments arguments =
      arguments_of(SUNMAT_CUSPARSE_BCSR, blocks, block_rows, block_columns, block_entries, handle);
  return gn_sparse_module()->create(__func__, &arguments, sunctx);
}

// ---- Sizes

int SUNMatrix_cuSparse_Rows(SUNMatrix A) {
  return gn_sparse_module()->size(__func__, A, GN_BLOCKS | GN_ROWS);
}
int SUNMatrix_cuSparse_Columns(SUNMatrix A) {
  return gn_sparse_module()->size(__func__, A, GN_BLOCKS | GN_COLUMNS);
}
int SUNMatrix_cuSparse_NNZ(SUNMatrix A) {
  return gn_sparse_module()->size(__func__, A, GN_BLOCKS | GN_ENTRIES);
}
int SUNMatrix_cuSparse_NumBlocks(SUNMatrix A) {
  return gn_sparse_module()->size(__func__, A, GN_BLOCKS);
}
int SUNMatrix_cuSparse_BlockRows(SUNMatrix A) {
  return gn_sparse_module()->size(__func__, A, GN_ROWS);
}
int SUNMatrix_cuSparse_BlockColumns(SUNMatrix A) {
  return gn_sparse_module()->size(__func__, A, GN_COLUMNS);
}
int SUNMatrix_cuSparse_BlockNNZ(SUNMatrix A) {
  return gn_sparse_module()->size(__func__, A, GN_ENTRIES);
}

int SUNMatrix_cuSparse_SparseType(SUNMatrix A) {
  const GnSparseLabels* labels = gn_sparse_module()->labels(__func__, A);
  return labels ? labels->type : -1;
}

// ---- Addresses

int* SUNMatrix_cuSparse_IndexPointers(SUNMatrix A) {
  return gn_sparse_module()->arrays(__func__, A, 0).starts;
}
int* SUNMatrix_cuSparse_IndexValues(SUNMatrix A) {
  return gn_sparse_module()->arrays(__func__, A, 0).indices;
}
sunrealtype* SUNMatrix_cuSparse_Data(SUNMatrix A) {
  return gn_sparse_module()->arrays(__func__, A, 0).values;
}
sunrealtype* SUNMatrix_cuSparse_BlockData(SUNMatrix A, int block) {
  return gn_sparse_module()->arrays(__func__, A, block).values;
}

static void free_descriptor(void* descriptor) { (void)cusparseDestroyMatDescr(descriptor); }

// A new descriptor says that the matrix is general, and that its indices count from 0.
cusparseMatDescr_t SUNMatrix_cuSparse_MatDescr(SUNMatrix A) {
  GnSparseLabels* labels = gn_sparse_module()->labels(__func__, A);
  if (!labels) return NULL;
  if (labels->descriptor) return labels->descriptor;
  cusparseMatDescr_t descriptor = NULL;
  if (cusparseCreateMatDescr(&descriptor) != CUSPARSE_STATUS_SUCCESS) {
    gn_report(A->sunctx, __func__, SUN_ERR_EXT_FAIL, "cuSPARSE could not make a descriptor");
    return NULL;
  }
  labels->descriptor = descriptor;
  labels->free_descriptor = free_descriptor;
  return descriptor;
}

// ---- Settings

SUNErrCode SUNMatrix_cuSparse_SetFixedPattern(SUNMatrix A, sunbooleantype fixed) {
  return gn_sparse_module()->fix_pattern(__func__, A, fixed != SUNFALSE);
}

SUNErrCode SUNMatrix_cuSparse_SetKernelExecPolicy(SUNMatrix A, SUNCudaExecPolicy* policy) {
  return gn_sparse_module()->take_stream(__func__, A, policy);
}

SUNErrCode Gnomon_ClearSparseMatrixFailure(SUNMatrix A) { return Gnomon_ClearMatrixFailure(A); }

// ---- The host

// NOLINTBEGIN(readability-non-const-parameter): SUNDIALS fixes the signatures
SUNErrCode SUNMatrix_cuSparse_CopyToDevice(SUNMatrix A, sunrealtype* values, int* row_starts,
                                           int* column_indices) {
  return gn_sparse_module()->transfer(
      __func__, A, true,
      (GnSparseBlocks){.values = values, .starts = row_starts, .indices = column_indices});
}

SUNErrCode SUNMatrix_cuSparse_CopyFromDevice(SUNMatrix A, sunrealtype* values, int* row_starts,
                                             int* column_indices) {
  return gn_sparse_module()->transfer(
      __func__, A, false,
      (GnSparseBlocks){.values = values, .starts = row_starts, .indices = column_indices});
}
// NOLINTEND(readability-non-const-parameter)

// ---- The op table

SUNMatrix_ID SUNMatGetID_cuSparse(SUNMatrix A) {
  (void)A;
  return SUNMATRIX_CUSPARSE;
}

SUNMatrix SUNMatClone_cuSparse(SUNMatrix A) { return gn_sparse_module()->ops.clone(A); }
void SUNMatDestroy_cuSparse(SUNMatrix A) { gn_sparse_module()->ops.destroy(A); }
SUNErrCode SUNMatZero_cuSparse(SUNMatrix A) { return gn_sparse_module()->ops.zero(A); }
SUNErrCode SUNMatCopy_cuSparse(SUNMatrix A, SUNMatrix B) {
  return gn_sparse_module()->ops.copy(A, B);
}

SUNErrCode SUNMatScaleAdd_cuSparse(sunrealtype c, SUNMatrix A, SUNMatrix B) {
  return gn_sparse_module()->ops.scaleadd(c, A, B);
}

SUNErrCode SUNMatScaleAddI_cuSparse(sunrealtype c, SUNMatrix A) {
  return gn_sparse_module()->ops.scaleaddi(c, A);
}

SUNErrCode SUNMatMatvecSetup_cuSparse(SUNMatrix A) {
  return gn_sparse_module()->ops.matvecsetup(A);
}

SUNErrCode SUNMatMatvec_cuSparse(SUNMatrix A, N_Vector x, N_Vector y) {
  return gn_sparse_module()->ops.matvec(A, x, y);
}
