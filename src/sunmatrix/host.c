// The matrix operations that are not element-wise, on the host backend.
#include "sunmatrix/backend.h"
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

static void difference_range(const void* work, size_t first, size_t end) {
  const GnDifferences differences = *(const GnDifferences*)work;
  for (size_t i = first * differences.blocks.rows; i < end * differences.blocks.rows; i++)
    gn_difference_at(&differences, i);
}

static GnStatus difference(const GnDifferences* differences, cudaStream_t stream) {
  (void)stream;
  gn_share_blocks(&differences->blocks, difference_range, differences);
  return gn_ok();
}

GN_INLINE void run_sparse_items(const void* state, size_t first, size_t end) {
  const GnSparseWork work = *(const GnSparseWork*)state;
  for (size_t i = first; i < end; i++) gn_sparse_at(&work, i);
}
GN_DEFINE_BLOCK_RANGE(sparse_range, run_sparse_items)

static GnStatus run_sparse(const GnSparseWork* work, cudaStream_t stream) {
  (void)stream;
  const GnBlocks one_for_each_item = {.count = gn_sparse_items(work), .rows = 1, .columns = 1};
  gn_share_blocks(&one_for_each_item, sparse_range(), work);
  return gn_ok();
}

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

const GnMatrixBackend* gn_host_matrix_backend(void) {
  static const GnMatrixBackend backend = {scale_add_identity, multiply, difference, run_sparse};
  return &backend;
}
