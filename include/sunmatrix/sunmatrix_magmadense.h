/* Gnomon's block-diagonal matrix under the names of SUNDIALS's MAGMA module. It needs no MAGMA.
 * docs/migrating.md lists the differences. */
#include <sundials/sundials_config.h>

/* Where SUNDIALS has the module itself, a program keeps that one unless it links Gnomon's. */
#if defined(SUNDIALS_MAGMA_BACKENDS_CUDA) && !defined(GNOMON_MAGMA_MODULES)
#pragma GCC system_header
#include_next <sunmatrix/sunmatrix_magmadense.h>
#elif !defined(GNOMON_SUNMATRIX_MAGMADENSE_H)
#define GNOMON_SUNMATRIX_MAGMADENSE_H

#include <gnomon/blocks.h>
#include <gnomon/magma_macros.h>
#include <stdio.h>
#include <sundials/sundials_memory.h>

#ifdef __cplusplus
extern "C" {
#endif

/* `queue` is a cudaStream_t itself, cast. The memory type is SUNMEMTYPE_DEVICE or SUNMEMTYPE_UVM;
 * on the host backend, any means host memory. These return NULL after reporting. */
GNOMON_EXPORT SUNMatrix SUNMatrix_MagmaDense(sunindextype rows, sunindextype columns,
                                             SUNMemoryType type, SUNMemoryHelper helper,
                                             void* queue, SUNContext sunctx);
GNOMON_EXPORT SUNMatrix SUNMatrix_MagmaDenseBlock(sunindextype blocks, sunindextype block_rows,
                                                  sunindextype block_columns, SUNMemoryType type,
                                                  SUNMemoryHelper helper, void* queue,
                                                  SUNContext sunctx);

/* ---- Sizes. One that does not fit in sunindextype is reported, and given as -1. ---- */

GNOMON_EXPORT sunindextype SUNMatrix_MagmaDense_Rows(SUNMatrix A);
GNOMON_EXPORT sunindextype SUNMatrix_MagmaDense_Columns(SUNMatrix A);
GNOMON_EXPORT sunindextype SUNMatrix_MagmaDense_LData(SUNMatrix A);
GNOMON_EXPORT sunindextype SUNMatrix_MagmaDense_NumBlocks(SUNMatrix A);
GNOMON_EXPORT sunindextype SUNMatrix_MagmaDense_BlockRows(SUNMatrix A);
GNOMON_EXPORT sunindextype SUNMatrix_MagmaDense_BlockColumns(SUNMatrix A);
GNOMON_EXPORT sunindextype SUNMatrix_MagmaDense_BlockLData(SUNMatrix A);

/* ---- Addresses on the device. An index out of range is reported, and gives NULL. ---- */

GNOMON_EXPORT sunrealtype* SUNMatrix_MagmaDense_Data(SUNMatrix A);
GNOMON_EXPORT sunrealtype* SUNMatrix_MagmaDense_Block(SUNMatrix A, sunindextype block);
/* Columns are counted over all blocks. */
GNOMON_EXPORT sunrealtype* SUNMatrix_MagmaDense_Column(SUNMatrix A, sunindextype column);
GNOMON_EXPORT sunrealtype* SUNMatrix_MagmaDense_BlockColumn(SUNMatrix A, sunindextype block,
                                                            sunindextype column);
/* An array of each block's address, in the matrix's kind of memory. The first call allocates it. */
GNOMON_EXPORT sunrealtype** SUNMatrix_MagmaDense_BlockData(SUNMatrix A);

/* ---- The host. These are complete on return. ---- */

GNOMON_EXPORT SUNErrCode SUNMatrix_MagmaDense_CopyToDevice(SUNMatrix A, sunrealtype* values);
GNOMON_EXPORT SUNErrCode SUNMatrix_MagmaDense_CopyFromDevice(SUNMatrix A, sunrealtype* values);
GNOMON_EXPORT void SUNMatrix_MagmaDense_Print(SUNMatrix A);

/* ---- What SUNDIALS's generic functions call ---- */

GNOMON_EXPORT SUNMatrix_ID SUNMatGetID_MagmaDense(SUNMatrix A);
GNOMON_EXPORT SUNMatrix SUNMatClone_MagmaDense(SUNMatrix A);
GNOMON_EXPORT void SUNMatDestroy_MagmaDense(SUNMatrix A);
GNOMON_EXPORT SUNErrCode SUNMatZero_MagmaDense(SUNMatrix A);
GNOMON_EXPORT SUNErrCode SUNMatCopy_MagmaDense(SUNMatrix A, SUNMatrix B);
GNOMON_EXPORT SUNErrCode SUNMatScaleAdd_MagmaDense(sunrealtype c, SUNMatrix A, SUNMatrix B);
GNOMON_EXPORT SUNErrCode SUNMatScaleAddI_MagmaDense(sunrealtype c, SUNMatrix A);
GNOMON_EXPORT SUNErrCode SUNMatMatvecSetup_MagmaDense(SUNMatrix A);
GNOMON_EXPORT SUNErrCode SUNMatMatvec_MagmaDense(SUNMatrix A, N_Vector x, N_Vector y);
GNOMON_EXPORT SUNErrCode SUNMatSpace_MagmaDense(SUNMatrix A, long* reals, long* integers);

#ifdef __cplusplus
}
#endif
#endif
