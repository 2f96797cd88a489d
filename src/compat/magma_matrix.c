// The block matrix under the names of SUNDIALS's MAGMA module.
#include <sunmatrix/sunmatrix_magmadense.h>

#include "sunmatrix/dense/module.h"

// ---- Constructors

SUNMatrix SUNMatrix_MagmaDense(sunindextype rows, sunindextype columns, SUNMemoryType type,
                               SUNMemoryHelper helper, void* queue, SUNContext sunctx) {
  return gn_dense_module()->create(__func__, 1, rows, columns, type, helper, queue, sunctx);
}

SUNMatrix SUNMatrix_MagmaDenseBlock(sunindextype blocks, sunindextype block_rows,
                                    sunindextype block_columns, SUNMemoryType type,
                                    SUNMemoryHelper helper, void* queue, SUNContext sunctx) {
  return gn_dense_module()->create(__func__, blocks, block_rows, block_columns, type, helper, queue,
                                   sunctx);
}

// ---- Sizes

sunindextype SUNMatrix_MagmaDense_Rows(SUNMatrix A) {
  return gn_dense_module()->size(__func__, A, GN_BLOCKS | GN_ROWS);
}
sunindextype SUNMatrix_MagmaDense_Columns(SUNMatrix A) {
  return gn_dense_module()->size(__func__, A, GN_BLOCKS | GN_COLUMNS);
}
sunindextype SUNMatrix_MagmaDense_LData(SUNMatrix A) {
  return gn_dense_module()->size(__func__, A, GN_BLOCKS | GN_ENTRIES);
}
sunindextype SUNMatrix_MagmaDense_NumBlocks(SUNMatrix A) {
  return gn_dense_module()->size(__func__, A, GN_BLOCKS);
}
sunindextype SUNMatrix_MagmaDense_BlockRows(SUNMatrix A) {
  return gn_dense_module()->size(__func__, A, GN_ROWS);
}
sunindextype SUNMatrix_MagmaDense_BlockColumns(SUNMatrix A) {
  return gn_dense_module()->size(__func__, A, GN_COLUMNS);
}
sunindextype SUNMatrix_MagmaDense_BlockLData(SUNMatrix A) {
  return gn_dense_module()->size(__func__, A, GN_ENTRIES);
}

// ---- Addresses

sunrealtype* SUNMatrix_MagmaDense_Data(SUNMatrix A) {
  return gn_dense_module()->address(__func__, A, 0, 0, false);
}

sunrealtype* SUNMatrix_MagmaDense_Block(SUNMatrix A, sunindextype block) {
  return gn_dense_module()->address(__func__, A, block, 0, false);
}

sunrealtype* SUNMatrix_MagmaDense_Column(SUNMatrix A, sunindextype column) {
  return gn_dense_module()->address(__func__, A, 0, column, true);
}

sunrealtype* SUNMatrix_MagmaDense_BlockColumn(SUNMatrix A, sunindextype block,
                                              sunindextype column) {
  return gn_dense_module()->address(__func__, A, block, column, false);
}

sunrealtype** SUNMatrix_MagmaDense_BlockData(SUNMatrix A) {
  return gn_dense_module()->block_pointers(__func__, A);
}

// ---- The host

SUNErrCode SUNMatrix_MagmaDense_CopyToDevice(SUNMatrix A, sunrealtype* values) {
  return gn_dense_module()->transfer(__func__, A, true, values);
}

SUNErrCode SUNMatrix_MagmaDense_CopyFromDevice(SUNMatrix A, sunrealtype* values) {
  return gn_dense_module()->transfer(__func__, A, false, values);
}

void SUNMatrix_MagmaDense_Print(SUNMatrix A) { gn_dense_module()->print(__func__, A); }

// ---- The op table

SUNMatrix_ID SUNMatGetID_MagmaDense(SUNMatrix A) {
  (void)A;
  return SUNMATRIX_MAGMADENSE;
}

void SUNMatDestroy_MagmaDense(SUNMatrix A) { gn_dense_module()->ops.destroy(A); }

SUNErrCode SUNMatMatvecSetup_MagmaDense(SUNMatrix A) {
  return gn_dense_module()->ops.matvecsetup(A);
}

SUNMatrix SUNMatClone_MagmaDense(SUNMatrix A) { return gn_dense_module()->ops.clone(A); }
SUNErrCode SUNMatZero_MagmaDense(SUNMatrix A) { return gn_dense_module()->ops.zero(A); }
SUNErrCode SUNMatCopy_MagmaDense(SUNMatrix A, SUNMatrix B) {
  return gn_dense_module()->ops.copy(A, B);
}

SUNErrCode SUNMatScaleAdd_MagmaDense(sunrealtype c, SUNMatrix A, SUNMatrix B) {
  return gn_dense_module()->ops.scaleadd(c, A, B);
}

SUNErrCode SUNMatScaleAddI_MagmaDense(sunrealtype c, SUNMatrix A) {
  return gn_dense_module()->ops.scaleaddi(c, A);
}

SUNErrCode SUNMatMatvec_MagmaDense(SUNMatrix A, N_Vector x, N_Vector y) {
  return gn_dense_module()->ops.matvec(A, x, y);
}

SUNErrCode SUNMatSpace_MagmaDense(SUNMatrix A, long* reals, long* integers) {
  return gn_dense_module()->space(A, reals, integers);
}
