// Scatter-add, and the test of its indices.
#include "nvector/cuda/device/kernels/reduce_grid.cuh"
#include "runtime/launcher.cuh"

namespace gn {
namespace {

// Calls work(k) for this thread's share of 0 to count - 1, as one of `blocks`.
template <typename Work>
GN_DEVICE void for_each_entry(size_t count, unsigned block, unsigned blocks, Work work) {
  const size_t stride = size_t{blocks} * blockDim.x;
  for (size_t k = size_t{block} * blockDim.x + threadIdx.x; k < count; k += stride) work(k);
}

__global__ void __launch_bounds__(GN_MAX_HEAVY_THREADS)
    scatter_test_kernel(const GnScatter s, const ReducePlan plan) {
  using P = Partials<GN_MAXIMUM, 1>;
  grid_reduce<P>(plan, {0, 1}, [&](unsigned virtual_block) {
    unsigned bad_indices = 0;
    for_each_entry(s.count, virtual_block, plan.virtual_blocks, [&](size_t k) {
      bad_indices |= gn_is_bad_index(s.index[k], s.length) ? 1U : 0U;
    });
    return P{{static_cast<GnReal>(bad_indices)}};
  });
}

__global__ void __launch_bounds__(GN_MAX_THREADS) scatter_atomic_kernel(const GnScatter s) {
  for_each_entry(s.count, blockIdx.x, gridDim.x,
                 [&](size_t k) { Gnomon_AtomicAdd(&s.z[s.index[k]], s.value[k]); });
}

__global__ void scatter_parts_kernel(const GnScatter s) {
  for_each_entry(s.parts, blockIdx.x, gridDim.x, [&](size_t part) { gn_scatter_part(&s, part); });
}

__global__ void __launch_bounds__(GN_MAX_THREADS) scatter_copies_kernel(const GnScatter s) {
  for_each_entry(s.length, blockIdx.x, gridDim.x, [&](size_t i) { gn_add_copies(&s, i, i + 1); });
}

}  // namespace
}  // namespace gn

cudaError_t gn_launch_index_test(const void* work, const GnScratch* scratch,
                                 const GnLaunch* launch) {
  const auto* const scatter = static_cast<const GnScatter*>(work);
  const GnReduceShape shape = gn_plain_shape(scatter->count, launch);
  return gn::launch_kernel(
      gn::scatter_test_kernel,
      {shape.virtual_blocks, shape.threads, 1, gn::block_bytes(*launch, shape)}, *launch, *scatter,
      gn::plan_of(*launch, shape, *scratch));
}

cudaError_t gn_launch_scatter(const GnScatter* scatter, const GnLaunch* launch) {
  const auto a_thread_each = [&](size_t count) {
    return gn::Grid{gn_divide_up(count, launch->threads), launch->threads};
  };
  if (scatter->parts == 0)
    return gn::launch_kernel(gn::scatter_atomic_kernel, a_thread_each(scatter->count), *launch,
                             *scatter);
  // Each part is one thread's work. A block for each puts them on different multiprocessors, so
  // that they do not share a cache.
  const cudaError_t error =
      gn::launch_kernel(gn::scatter_parts_kernel, {scatter->parts, 1}, *launch, *scatter);
  if (error != cudaSuccess || scatter->parts == 1) return error;
  return gn::launch_kernel(gn::scatter_copies_kernel, a_thread_each(scatter->length), *launch,
                           *scatter);
}
