// The matrix operations that are not element-wise, on the CUDA backend.
#include "runtime/launcher.cuh"
#include "sunmatrix/backend.h"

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
  const size_t at = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (at / outputs < product.blocks.count) gn_multiply_row(&product, at / outputs, at % outputs);
}

__global__ void __launch_bounds__(GN_DEFAULT_THREADS)
    matrix_difference_kernel(const GnDifferences differences) {
  const size_t at = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (at < differences.blocks.count * differences.blocks.rows) gn_difference_at(&differences, at);
}

__global__ void __launch_bounds__(GN_DEFAULT_THREADS)
    matrix_sparse_kernel(const GnSparseWork work) {
  const size_t at = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (at < gn_sparse_items(&work)) gn_sparse_at(&work, at);
}

Grid grid_for(size_t count) {
  return {gn_divide_up(count, GN_DEFAULT_THREADS), GN_DEFAULT_THREADS};
}

GnStatus scale_add_identity(GnReal c, const GnBlocks* blocks, cudaStream_t stream) {
  const Grid grid = grid_for(gn_divide_up(gn_value_count(blocks), kValuesPerThread));
  return gn_launch_status(
      launch_kernel(matrix_identity_kernel, grid, gn_unlimited_launch(stream), c, *blocks));
}

GnStatus multiply(const GnProduct* product, cudaStream_t stream) {
  const Grid grid = grid_for(product->blocks.count * gn_product_outputs(product));
  return gn_launch_status(
      launch_kernel(matrix_product_kernel, grid, gn_unlimited_launch(stream), *product));
}

GnStatus difference(const GnDifferences* differences, cudaStream_t stream) {
  const Grid grid = grid_for(differences->blocks.count * differences->blocks.rows);
  return gn_launch_status(
      launch_kernel(matrix_difference_kernel, grid, gn_unlimited_launch(stream), *differences));
}

GnStatus run_sparse(const GnSparseWork* work, cudaStream_t stream) {
  return gn_launch_status(launch_kernel(matrix_sparse_kernel, grid_for(gn_sparse_items(work)),
                                        gn_unlimited_launch(stream), *work));
}

}  // namespace
}  // namespace gn

const GnMatrixBackend* gn_cuda_matrix_backend(void) {
  static const GnMatrixBackend backend = {gn::scale_add_identity, gn::multiply, gn::difference,
                                          gn::run_sparse};
  return &backend;
}
