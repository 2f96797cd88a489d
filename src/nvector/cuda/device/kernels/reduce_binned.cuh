// The block and grid layers of binned sums. Each thread keeps a bin accumulator for each result,
// and the block then merges the results one at a time. Merging is exact, so its order has no
// effect, and a policy's block and grid algorithms are ignored.
#pragma once

#include "nvector/cuda/device/kernels/reduce_grid.cuh"

namespace gn {

// As warp_reduce. A merge is long, so this is not unrolled.
GN_DEVICE void warp_merge(GnBins& bins, unsigned width) {
#pragma unroll 1
  for (unsigned distance = 1; distance < width; distance *= 2) {
    GnBins right;
#pragma unroll
    for (unsigned w = 0; w < GN_BINS_WORDS; w++)
      right.value[w] = __shfl_down_sync(kWholeWarp, bins.value[w], distance);
    bins = gn_merge_bins(&bins, &right);
  }
}

// All threads call this, and thread 0 holds the result. It uses one GnBins of shared memory for
// each warp, and that memory may be reused as soon as it returns.
GN_DEVICE GnBins block_merge(GnBins bins) {
  auto* const words = reinterpret_cast<GnBins*>(shared_reals);
  const unsigned warps = blockDim.x / GN_WARP;
  warp_merge(bins, GN_WARP);
  if (threadIdx.x % GN_WARP == 0) words[threadIdx.x / GN_WARP] = bins;
  __syncthreads();
  bins = threadIdx.x < warps ? words[threadIdx.x] : GnBins{};
  __syncthreads();
  if (threadIdx.x < GN_WARP) warp_merge(bins, warps);
  return bins;
}

template <unsigned Batch>
struct BinAccumulators {
  GnBinAccumulator of[Batch];

  // Calls work(j, of[j]) for j < count. Indexing by j would move the accumulators from registers to
  // local memory, and unrolling the loop would repeat the long code of `work`. So each iteration
  // works on of[0], and then rotates the array by one place.
  template <typename Work>
  GN_DEVICE void for_each(unsigned count, Work work) {
#pragma unroll 1
    for (unsigned j = 0; j < Batch; j++) {
      GnBinAccumulator first = of[0];
      if (j < count) work(j, first);
#pragma unroll
      for (unsigned k = 1; k < Batch; k++) of[k - 1] = of[k];
      of[Batch - 1] = first;
    }
  }
};

GN_DEVICE GnBins& bins_of(const ReducePlan& plan, unsigned result, unsigned virtual_block) {
  return static_cast<GnBins*>(plan.scratch.partials)[result * plan.virtual_blocks + virtual_block];
}

// As grid_reduce, for binned sums. thread_layer(virtual_block) gives a thread's bin accumulators.
// They cannot overflow: a thread's share of any vector that fits in memory is far below 2^23 terms.
template <unsigned Batch, typename ThreadLayer>
GN_DEVICE void grid_reduce_binned(const ReducePlan& plan, Results results,
                                  ThreadLayer thread_layer) {
  const unsigned end = results.first + results.count;
  const bool alone = plan.virtual_blocks == 1;
#pragma unroll 1
  for (unsigned block = blockIdx.x; block < plan.virtual_blocks; block += gridDim.x) {
    BinAccumulators<Batch> accumulators = thread_layer(block);
    accumulators.for_each(results.count, [&](unsigned j, const GnBinAccumulator& accumulator) {
      const unsigned result = results.first + j;
      const GnBins bins = block_merge(gn_bins_of(&accumulator));
      if (threadIdx.x == 0)
        (alone ? plan.scratch.slots[result].total.bins : bins_of(plan, result, block)) = bins;
    });
  }

  if (!alone && !finished_last(plan)) return;
#pragma unroll 1
  for (unsigned result = results.first; result < end && !alone; result++) {
    GnBins bins = {};
#pragma unroll 1
    for (unsigned block = threadIdx.x; block < plan.virtual_blocks; block += blockDim.x)
      bins = gn_merge_bins(&bins, &bins_of(plan, result, block));
    bins = block_merge(bins);
    if (threadIdx.x == 0) plan.scratch.slots[result].total.bins = bins;
  }
  if (threadIdx.x == 0) signal_host(plan, results);
}

}  // namespace gn
