// The block layer: stage 3 of ir/tree.h, and the two raking alternatives to it. All threads
// call it, and thread 0 holds the result. Two calls need a barrier between them, since both use
// the same shared memory.
#pragma once

#include "nvector/cuda/device/kernels/reduce_warp.cuh"

namespace gn {

// Words of shared memory that an algorithm needs for each result.
GN_TRAIT unsigned block_words(GnomonBlockAlgorithm algorithm, unsigned threads) {
  const unsigned warps = threads / GN_WARP;
  if (algorithm == GNOMON_BLOCK_RAKING) return GN_WARP * (warps | 1U);
  return algorithm == GNOMON_BLOCK_RAKING_COMMUTATIVE ? threads - GN_WARP : warps;
}

// Shared memory as an array of P, with each result's words side by side.
template <typename P>
struct SharedPartials {
  unsigned words;

  GN_DEVICE void put(unsigned word, const P& partials) const {
#pragma unroll
    for (unsigned j = 0; j < P::kBatch; j++) shared_reals[j * words + word] = partials.value[j];
  }
  GN_DEVICE P get(unsigned word) const {
    return P::from([&](unsigned j) { return shared_reals[j * words + word]; });
  }
};

// Every warp reduces itself, and then the first reduces the warps.
template <typename P>
GN_DEVICE P reduce_by_shuffles(P partials, SharedPartials<P> shared, unsigned warps) {
  partials = warp_reduce(partials);
  if (threadIdx.x % GN_WARP == 0) shared.put(threadIdx.x / GN_WARP, partials);
  __syncthreads();
  if (threadIdx.x >= GN_WARP) return partials;
  return warp_reduce(threadIdx.x < warps ? shared.get(threadIdx.x) : P::identity(), warps);
}

// Each thread of the first warp rakes a segment of consecutive threads, so order is kept. Segments
// are an odd number of words apart, which spreads them over the banks.
template <typename P>
GN_DEVICE P reduce_by_raking(P partials, SharedPartials<P> shared, unsigned warps) {
  const unsigned pitch = shared.words / GN_WARP;
  shared.put(threadIdx.x / warps * pitch + threadIdx.x % warps, partials);
  __syncthreads();
  if (threadIdx.x >= GN_WARP) return partials;
  partials = shared.get(threadIdx.x * pitch);
#pragma unroll 1
  for (unsigned k = 1; k < warps; k++) partials.join(shared.get(threadIdx.x * pitch + k));
  return warp_reduce(partials);
}

// The first warp keeps its own values and rakes in those a multiple of 32 threads away. That needs
// no padding and no division, but changes the order of operands.
template <typename P>
GN_DEVICE P reduce_by_commutative_raking(P partials, SharedPartials<P> shared) {
  if (threadIdx.x >= GN_WARP) shared.put(threadIdx.x - GN_WARP, partials);
  __syncthreads();
  if (threadIdx.x >= GN_WARP) return partials;
#pragma unroll 1
  for (unsigned word = threadIdx.x; word < shared.words; word += GN_WARP)
    partials.join(shared.get(word));
  return warp_reduce(partials);
}

// The choice is made at run time: it costs one uniform branch, and no further kernels.
template <typename P>
GN_DEVICE P block_reduce(const P& partials, GnomonBlockAlgorithm algorithm) {
  const SharedPartials<P> shared = {block_words(algorithm, blockDim.x)};
  const unsigned warps = blockDim.x / GN_WARP;
  if (warps == 0) __builtin_unreachable();  // gn_reduce_shape gives whole warps
  if (algorithm == GNOMON_BLOCK_SHUFFLE) return reduce_by_shuffles(partials, shared, warps);
  if (algorithm == GNOMON_BLOCK_RAKING) return reduce_by_raking(partials, shared, warps);
  return reduce_by_commutative_raking(partials, shared);
}

}  // namespace gn
