// What a backend does for a block matrix. The other operations are element-wise, and run as steps
// of the vector's backend.
#pragma once

#include "sunmatrix/differences.h"
#include "sunmatrix/sparse_passes.h"

typedef struct {
  GnStatus (*scale_add_identity)(GnReal c, const GnBlocks* blocks, cudaStream_t stream);
  GnStatus (*multiply)(const GnProduct* product, cudaStream_t stream);
  GnStatus (*difference)(const GnDifferences* differences, cudaStream_t stream);
  GnStatus (*run_sparse)(const GnSparseWork* work, cudaStream_t stream);
} GnMatrixBackend;

GN_BEGIN_C
const GnMatrixBackend* gn_cuda_matrix_backend(void);
const GnMatrixBackend* gn_host_matrix_backend(void);
GN_END_C
