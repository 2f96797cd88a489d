// The dense operations that are not element-wise, on the CUDA backend.
#include "sunmatrix/dense/formulas.h"
#include "sunmatrix/each_item.cuh"

namespace gn {
namespace {

// Each thread loads this many values before it stores the first, to keep memory busy.
constexpr unsigned kValuesPerThread = 4;

__global__ void __launch_bounds__(GN_DEFAULT_THREADS)
    matrix_identity_kernel(const GnReal c, const GnBlocks blocks) {
  const size_t count = gn_value_count(&blocks);
  const size_t first = size_t{blockIdx.x} * blockDim.x * kValuesPerThread + threadIdx.x;
  GnReal values[kValuesPerThread] = {};
#pragma unroll
  for (size_t k = 0; k < kValuesPerThread; k++)
    if (first + k * blockDim.x < count) values[k] = blocks.values[first + k * blockDim.x];
#pragma unroll
  for (size_t k = 0; k < kValuesPerThread; k++) {
    const size_t at = first + k * blockDim.x;
    const size_t in_block = at % gn_block_size(&blocks);
    const bool on_diagonal = in_block % blocks.rows == in_block / blocks.rows;
    if (at < count) blocks.values[at] = gn_scale_add_identity(c, values[k], on_diagonal);
  }
}

__global__ void __launch_bounds__(GN_DEFAULT_THREADS)
    matrix_product_kernel(const GnProduct product) {
  const size_t outputs = gn_product_outputs(&product);
  const size_t at = own_item();
  if (at / outputs < product.blocks.count) gn_multiply_row(&product, at / outputs, at % outputs);
}

__global__ void __launch_bounds__(GN_DEFAULT_THREADS)
    matrix_search_kernel(const GnBlocks blocks, const ReducePlan plan) {
  const size_t column = own_item();
  const bool found =
      column < blocks.count * blocks.columns && !gn_is_finite_column(&blocks, column);
  deliver_least_index(plan, found ? column : GN_NO_INDEX);
}

GnStatus scale_add_identity(GnReal c, const GnBlocks* blocks, cudaStream_t stream) {
  return launch_for_each(gn_divide_up(gn_value_count(blocks), kValuesPerThread),
                         matrix_identity_kernel, stream, c, *blocks);
}

GnStatus multiply(const GnProduct* product, cudaStream_t stream) {
  return launch_for_each(product->blocks.count * gn_product_outputs(product), matrix_product_kernel,
                         stream, *product);
}

}  // namespace
}  // namespace gn

const GnDenseBackend* gn_cuda_dense_backend(void) {
  static const GnDenseBackend backend = {gn::scale_add_identity, gn::multiply};
  return &backend;
}

cudaError_t gn_launch_find_non_finite(const void* work, const GnScratch* scratch,
                                      const GnLaunch* launch) {
  const GnBlocks& blocks = *static_cast<const GnBlocks*>(work);
  return gn::launch_search(blocks.count * blocks.columns, gn::matrix_search_kernel, blocks,
                           *scratch, launch->stream);
}
