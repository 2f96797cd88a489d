/* A sparse block-diagonal matrix under the names of SUNDIALS's cuSPARSE module.
 * docs/migrating.md lists the differences. */
#include <sundials/sundials_config.h>

/* Where SUNDIALS has the module itself, a program keeps that one unless it links Gnomon's. */
#if !defined(GNOMON_SPARSE_MODULES) && defined(SUNDIALS_SUNMATRIX_CUSPARSE) && \
    __has_include_next(<sunmatrix/sunmatrix_cusparse.h>)
#pragma GCC system_header
#include_next <sunmatrix/sunmatrix_cusparse.h>
#elif !defined(GNOMON_SUNMATRIX_CUSPARSE_H)
#define GNOMON_SUNMATRIX_CUSPARSE_H

#include <cuda_runtime.h>
#include <cusparse.h>
#include <gnomon/blocks.h>
#include <stdio.h>
#include <sundials/sundials_memory.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SUNMAT_CUSPARSE_CSR 0
#define SUNMAT_CUSPARSE_BCSR 1

/* Patterns are compressed rows that count from 0. A matrix takes its backend as a new vector does,
 * and the stream that `handle` has now. On the host backend the handle is not used, and all arrays
 * are in host memory. These return NULL after reporting. */
GNOMON_EXPORT SUNMatrix SUNMatrix_cuSparse_NewCSR(int rows, int columns, int entries,
                                                  cusparseHandle_t handle, SUNContext sunctx);
/* The descriptor and the arrays, which are on the device, stay the caller's. */
GNOMON_EXPORT SUNMatrix SUNMatrix_cuSparse_MakeCSR(cusparseMatDescr_t descriptor, int rows,
                                                   int columns, int entries, int* row_starts,
                                                   int* column_indices, sunrealtype* values,
                                                   cusparseHandle_t handle, SUNContext sunctx);
/* Square blocks that share one pattern. Value p of block k is at k * block_entries + p. */
GNOMON_EXPORT SUNMatrix SUNMatrix_cuSparse_NewBlockCSR(int blocks, int block_rows,
                                                       int block_columns, int block_entries,
                                                       cusparseHandle_t handle, SUNContext sunctx);

/* ---- Sizes. One that does not fit in an int is reported, and given as -1. ---- */

GNOMON_EXPORT int SUNMatrix_cuSparse_SparseType(SUNMatrix A);
GNOMON_EXPORT int SUNMatrix_cuSparse_Rows(SUNMatrix A);
GNOMON_EXPORT int SUNMatrix_cuSparse_Columns(SUNMatrix A);
GNOMON_EXPORT int SUNMatrix_cuSparse_NNZ(SUNMatrix A);
GNOMON_EXPORT int SUNMatrix_cuSparse_NumBlocks(SUNMatrix A);
GNOMON_EXPORT int SUNMatrix_cuSparse_BlockRows(SUNMatrix A);
GNOMON_EXPORT int SUNMatrix_cuSparse_BlockColumns(SUNMatrix A);
GNOMON_EXPORT int SUNMatrix_cuSparse_BlockNNZ(SUNMatrix A);

/* ---- Addresses on the device, and the descriptor ---- */

GNOMON_EXPORT int* SUNMatrix_cuSparse_IndexPointers(SUNMatrix A);
GNOMON_EXPORT int* SUNMatrix_cuSparse_IndexValues(SUNMatrix A);
GNOMON_EXPORT sunrealtype* SUNMatrix_cuSparse_Data(SUNMatrix A);
GNOMON_EXPORT sunrealtype* SUNMatrix_cuSparse_BlockData(SUNMatrix A, int block);
GNOMON_EXPORT cusparseMatDescr_t SUNMatrix_cuSparse_MatDescr(SUNMatrix A);

/* ---- Settings, which later clones inherit ---- */

/* SUNMatZero wipes the pattern too, unless it is fixed. A fixed pattern is checked once, so call
 * this again after you change one through its pointers. */
GNOMON_EXPORT SUNErrCode SUNMatrix_cuSparse_SetFixedPattern(SUNMatrix A, sunbooleantype fixed);
/* Only the policy's stream is used. NULL changes nothing. */
GNOMON_EXPORT SUNErrCode SUNMatrix_cuSparse_SetKernelExecPolicy(SUNMatrix A,
                                                                SUNCudaExecPolicy* policy);

/* ---- The host. An array that is NULL is left out. These are complete on return. ---- */

GNOMON_EXPORT SUNErrCode SUNMatrix_cuSparse_CopyToDevice(SUNMatrix A, sunrealtype* values,
                                                         int* row_starts, int* column_indices);
GNOMON_EXPORT SUNErrCode SUNMatrix_cuSparse_CopyFromDevice(SUNMatrix A, sunrealtype* values,
                                                           int* row_starts, int* column_indices);

/* The same as Gnomon_ClearMatrixFailure. */
GNOMON_EXPORT SUNErrCode Gnomon_ClearSparseMatrixFailure(SUNMatrix A);

/* ---- What SUNDIALS's generic functions call ---- */

GNOMON_EXPORT SUNMatrix_ID SUNMatGetID_cuSparse(SUNMatrix A);
/* The clone has neither A's values nor its pattern. SUNMatCopy gives it both. */
GNOMON_EXPORT SUNMatrix SUNMatClone_cuSparse(SUNMatrix A);
GNOMON_EXPORT void SUNMatDestroy_cuSparse(SUNMatrix A);
GNOMON_EXPORT SUNErrCode SUNMatZero_cuSparse(SUNMatrix A);
GNOMON_EXPORT SUNErrCode SUNMatCopy_cuSparse(SUNMatrix A, SUNMatrix B);
/* The two patterns must be the same. */
GNOMON_EXPORT SUNErrCode SUNMatScaleAdd_cuSparse(sunrealtype c, SUNMatrix A, SUNMatrix B);
/* The pattern must have the whole diagonal. */
GNOMON_EXPORT SUNErrCode SUNMatScaleAddI_cuSparse(sunrealtype c, SUNMatrix A);
GNOMON_EXPORT SUNErrCode SUNMatMatvecSetup_cuSparse(SUNMatrix A);
GNOMON_EXPORT SUNErrCode SUNMatMatvec_cuSparse(SUNMatrix A, N_Vector x, N_Vector y);

#ifdef __cplusplus
}
#endif
#endif
