// A reduction on its own. Blocks along x share the elements, and blocks along y the results.
#include "nvector/cuda/device/kernels/reduce_grid.cuh"
#include "nvector/cuda/device/kernels/reduce_thread.cuh"
#include "runtime/launcher.cuh"

namespace gn {
namespace {

static_assert(GN_MAX_RESULTS % GN_RESULTS_PER_BATCH == 0);

// A bin accumulator takes 8 registers, so a whole batch of them would spill.
constexpr unsigned batch_for(bool binned) {
  return unsigned{GN_RESULTS_PER_BATCH} / (binned ? 2U : 1U);
}

template <unsigned Batch>
GN_DEVICE Results results_of(const GnReduction& reduction) {
  const unsigned first = blockIdx.y * Batch;
  return {first,
          Batch == 1 ? 1 : static_cast<unsigned>(gn_min_size(Batch, reduction.count - first))};
}

// Asking for one resident block stops ptxas from saving registers by issuing a tile's loads late.
template <GnReduceOp Op, unsigned Batch>
__global__ void __launch_bounds__(GN_MAX_HEAVY_THREADS, 1)
    reduce_kernel(const GN_IN_PLACE GnReduction reduction, const Extent extent,
                  const ReducePlan plan) {
  using P = Partials<gn_combiner(Op), Batch>;
  const Results results = results_of<Batch>(reduction);
  grid_reduce<P>(plan, results, [&](unsigned virtual_block) {
    return thread_reduce<Op, P>(reduction, results, extent, virtual_block, plan.virtual_blocks);
  });
}

template <GnReduceOp Op, unsigned Batch>
__global__ void __launch_bounds__(GN_MAX_HEAVY_THREADS, 1)
    binned_kernel(const GN_IN_PLACE GnReduction reduction, const Extent extent,
                  const ReducePlan plan) {
  const Results results = results_of<Batch>(reduction);
  grid_reduce_binned<Batch>(plan, results, [&](unsigned virtual_block) {
    return thread_reduce_binned<Op, Batch>(reduction, results, extent, virtual_block,
                                           plan.virtual_blocks);
  });
}

using ReduceKernel = void (*)(GnReduction, Extent, ReducePlan);

template <GnReduceOp Op>
ReduceKernel kernel_for(GnReduceShape shape) {
  if constexpr (gn_reduce_reads_common(Op)) {
    if (shape.batch > 1 && !shape.binned) return reduce_kernel<Op, batch_for(false)>;
  }
  if constexpr (gn_reduce_is_sum(Op)) {
    constexpr unsigned kBatch = gn_reduce_reads_common(Op) ? batch_for(true) : 1;
    if (shape.binned) return shape.batch > 1 ? binned_kernel<Op, kBatch> : binned_kernel<Op, 1>;
  }
  return reduce_kernel<Op, 1>;
}

ReduceKernel kernel_for(GnReduceOp op, GnReduceShape shape) {
  switch (op) {
#define GN_CASE(op, ...) \
  case op: return kernel_for<op>(shape);
    GN_FOR_EACH_REDUCE_OP(GN_CASE)
#undef GN_CASE
  }
  return nullptr;
}

Extent extent_of(const GnReduction& reduction) {
  bool all_aligned = aligned(reduction.common, reduction.z);
  for (size_t j = 0; j < reduction.count; j++)
    all_aligned = all_aligned && aligned(reduction.x[j], reduction.y[j]);
  return {reduction.length, all_aligned};
}

}  // namespace
}  // namespace gn

GnReduceShape gn_plain_shape(size_t length, const GnLaunch* launch) {
  const size_t threads =
      gn_clamp_size(launch->threads / GN_WARP * GN_WARP, GN_WARP, GN_MAX_HEAVY_THREADS);
  return {static_cast<unsigned>(threads), static_cast<unsigned>(gn_virtual_blocks(length, threads)),
          1, false};
}

GnReduceShape gn_reduce_shape(const GnReduction* reduction, const GnLaunch* launch) {
  GnReduceShape shape = gn_plain_shape(reduction->length, launch);
  shape.binned = reduction->binned;
  // On short vectors a block for each result is better: the card has room, and the common vector
  // comes from the cache.
  if (gn_reduce_reads_common(reduction->op) && reduction->count > 1 &&
      shape.virtual_blocks >= GN_BLOCKS_TO_FILL_CARD)
    shape.batch = gn::batch_for(shape.binned);
  return shape;
}

cudaError_t gn_launch_reduce(const GnReduction* reduction, GnReduceShape shape,
                             const GnScratch* scratch, const GnLaunch* launch) {
  const gn::Grid grid = {shape.virtual_blocks, shape.threads,
                         gn_divide_up(reduction->count, shape.batch),
                         gn::block_bytes(*launch, shape)};
  return gn::launch_kernel(gn::kernel_for(reduction->op, shape), grid, *launch, *reduction,
                           gn::extent_of(*reduction), gn::plan_of(*launch, shape, *scratch));
}
