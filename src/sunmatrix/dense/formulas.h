// The operations of a dense block matrix that are not element-wise, as plain data and formulas. C
// and CUDA can both read this header.
#pragma once

#include "nvector/cuda/device/kernels/kernels.h"
#include "sunmatrix/blocks.h"

// ---- y = A x, or the same with the transpose of A

typedef struct {
  GnBlocks blocks;
  bool transposed;
  const GnReal* x;
  GnReal* y;
} GnProduct;

// How many elements of x and of y belong to one block.
GN_INLINE size_t gn_product_inputs(const GnProduct* product) {
  return product->transposed ? product->blocks.rows : product->blocks.columns;
}
GN_INLINE size_t gn_product_outputs(const GnProduct* product) {
  return product->transposed ? product->blocks.columns : product->blocks.rows;
}

// Computes one block's element i of y. The terms are added in order on every backend.
GN_INLINE void gn_multiply_row(const GnProduct* product, size_t block, size_t i) {
  const GnBlocks* blocks = &product->blocks;
  const GnReal* row = gn_block_at(blocks, block) + i * (product->transposed ? blocks->rows : 1);
  const size_t stride = product->transposed ? 1 : blocks->rows;
  const GnSegment x = gn_segment(blocks, block, gn_product_inputs(product));
  GnReal sum = 0;
  for (size_t j = 0; j < gn_product_inputs(product); j++)
    sum = GN_MATH(fma)(row[j * stride], product->x[gn_element(x, j)], sum);
  product->y[gn_element(gn_segment(blocks, block, gn_product_outputs(product)), i)] = sum;
}

// ---- The search for values that are not finite

// The columns of all blocks are numbered in one sequence.
GN_INLINE bool gn_is_finite_column(const GnBlocks* blocks, size_t column) {
  for (size_t i = 0; i < blocks->rows; i++) {
    const GnReal value = blocks->values[column * blocks->rows + i];
    if (value != value || GN_MATH(fabs)(value) == (GnReal)INFINITY) return false;
  }
  return true;
}

// ---- Backends

typedef struct {
  GnStatus (*scale_add_identity)(GnReal c, const GnBlocks* blocks, cudaStream_t stream);
  GnStatus (*multiply)(const GnProduct* product, cudaStream_t stream);
} GnDenseBackend;

GN_BEGIN_C
const GnDenseBackend* gn_cuda_dense_backend(void);
const GnDenseBackend* gn_host_dense_backend(void);

// A GnSearch for the first column with a value that is not finite. `work` is a GnBlocks.
size_t gn_host_find_non_finite(const void* work);
cudaError_t gn_launch_find_non_finite(const void* work, const GnScratch* scratch,
                                      const GnLaunch* launch);
GN_END_C
