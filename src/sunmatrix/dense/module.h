// The dense block matrix, for the library that offers it under the names of SUNDIALS's MAGMA
// module. `function` is the name to report errors under.
#pragma once

#include "sunmatrix/matrix.h"

typedef struct {
  SUNMatrix (*create)(const char* function, sunindextype blocks, sunindextype rows,
                      sunindextype columns, SUNMemoryType type, SUNMemoryHelper helper,
                      cudaStream_t stream, SUNContext sunctx);

  // `dimensions` is as for gn_matrix_size.
  sunindextype (*size)(const char* function, SUNMatrix A, unsigned dimensions);
  // With `over_all_blocks`, the column may lie in a later block.
  GnReal* (*address)(const char* function, SUNMatrix A, sunindextype block, sunindextype column,
                     bool over_all_blocks);
  GnReal** (*block_pointers)(const char* function, SUNMatrix A);
  SUNErrCode (*transfer)(const char* function, SUNMatrix A, bool to_device, GnReal* host);
  void (*print)(const char* function, SUNMatrix A);
  SUNErrCode (*space)(SUNMatrix A, long* reals, long* integers);
  struct _generic_SUNMatrix_Ops ops;
} GnDenseModule;

const GnDenseModule* gn_dense_module(void) GN_INTERNAL_EXPORT(gn_dense_module);
