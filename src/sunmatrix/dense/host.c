// The dense operations that are not element-wise, on the host backend.
#include "sunmatrix/dense/formulas.h"
#include "sunmatrix/each_block.h"

typedef struct {
  GnReal c;
  const GnBlocks* blocks;
} Scaling;

GN_INLINE void scale_blocks(const void* work, size_t first, size_t end) {
  const GnReal c = ((const Scaling*)work)->c;
  const GnBlocks blocks = *((const Scaling*)work)->blocks;
  const size_t diagonal = gn_min_size(blocks.rows, blocks.columns);
  for (size_t block = first; block < end; block++) {
    GnReal* values = gn_block_at(&blocks, block);
    // From each entry of the diagonal up to the next.
    for (size_t k = 0; k < diagonal; k++) {
      const size_t at = k * (blocks.rows + 1);
      const size_t next = k + 1 < diagonal ? at + blocks.rows + 1 : gn_block_size(&blocks);
      values[at] = gn_scale_add_identity(c, values[at], true);
#pragma omp simd
      for (size_t i = at + 1; i < next; i++) values[i] = gn_scale_add_identity(c, values[i], false);
    }
  }
}
GN_DEFINE_BLOCK_RANGE(scale_range, scale_blocks)

GN_INLINE void multiply_blocks(const void* work, size_t first, size_t end) {
  const GnProduct product = *(const GnProduct*)work;
  for (size_t block = first; block < end; block++)
    for (size_t i = 0; i < gn_product_outputs(&product); i++) gn_multiply_row(&product, block, i);
}
GN_DEFINE_BLOCK_RANGE(multiply_range, multiply_blocks)

static GnStatus scale_add_identity(GnReal c, const GnBlocks* blocks, cudaStream_t stream) {
  (void)stream;
  gn_share_blocks(blocks, scale_range(), &(Scaling){c, blocks});
  return gn_ok();
}

static GnStatus multiply(const GnProduct* product, cudaStream_t stream) {
  (void)stream;
  gn_share_blocks(&product->blocks, multiply_range(), product);
  return gn_ok();
}

const GnDenseBackend* gn_host_dense_backend(void) {
  static const GnDenseBackend backend = {scale_add_identity, multiply};
  return &backend;
}

size_t gn_host_find_non_finite(const void* work) {
  const GnBlocks* blocks = work;
  for (size_t column = 0; column < blocks->count * blocks->columns; column++)
    if (!gn_is_finite_column(blocks, column)) return column;
  return GN_NO_INDEX;
}
