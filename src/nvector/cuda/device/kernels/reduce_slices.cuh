// Stage 3 of ir/tree.h, and the raking alternatives to it, for a block whose threads are not the
// tree's. The tree's own are called tree threads here.
//
// The block takes the tree threads in slices, a few at a time. Its threads form groups with one
// thread for each tree thread of a slice, and the groups share out the results. Each slice leaves
// its partials in words of shared memory, which are then joined pairwise.
#pragma once

#include "nvector/cuda/device/kernels/reduce_warp.cuh"
#include "nvector/cuda/ir/tree.h"

namespace gn {

// A slice is narrowest in a block of one warp, with a group for each row of a tile. Each slice then
// needs a word. One more spreads the results over the banks.
constexpr unsigned kNarrowestSlice = GN_WARP / GN_TILE_ROWS;
constexpr unsigned kWordsPerResult = GN_MAX_HEAVY_THREADS / kNarrowestSlice + 1;

GN_TRAIT size_t word_bytes(size_t results) { return results * kWordsPerResult * sizeof(GnReal); }

// A power of two, which divides without a division.
struct PowerOfTwo {
  unsigned log2;

  static PowerOfTwo of(size_t value) { return {static_cast<unsigned>(__builtin_ctzll(value))}; }
  GN_DEVICE unsigned value() const { return 1U << log2; }
  GN_DEVICE unsigned quotient(unsigned n) const { return n >> log2; }
  GN_DEVICE unsigned remainder(unsigned n) const { return n & (value() - 1); }
};

struct Slices {
  unsigned tree_threads;  // in all; for raking, the tree's whole block
  PowerOfTwo width;       // the tree threads of one slice

  GN_DEVICE unsigned group() const { return width.quotient(threadIdx.x); }
  GN_DEVICE unsigned tree_thread() const { return width.remainder(threadIdx.x); }
  // The result that is number i of this thread's batch.
  GN_DEVICE unsigned result(unsigned i) const { return group() + i * GN_TILE_ROWS; }
};

// Where a block joins tree threads, and how.
struct Words {
  GnReal* first;
  unsigned results;
  GnomonBlockAlgorithm algorithm;

  GN_DEVICE GnReal& operator()(unsigned result, unsigned word) const {
    const unsigned offset = result * kWordsPerResult + word;
    return first[offset];
  }
};

// The tree threads that one warp joins by shuffles.
GN_DEVICE PowerOfTwo shuffle_width(Slices slices) {
  return {slices.width.value() < GN_WARP ? slices.width.log2 : 5U};
}

template <typename P>
GN_DEVICE void shuffle_into_words(P partials, unsigned tree_thread, Slices slices, Words words) {
  const PowerOfTwo width = shuffle_width(slices);
  partials = warp_reduce(partials, width.value());
  if (width.remainder(tree_thread) != 0 || tree_thread >= slices.tree_threads) return;
#pragma unroll
  for (unsigned i = 0; i < P::kBatch; i++)
    if (slices.result(i) < words.results)
      words(slices.result(i), width.quotient(tree_thread)) = partials.value[i];
}

// A word stands for a raking thread of reduce_block.cuh, and takes in the same tree threads in the
// same order. That needs a barrier for each, so raking is slower here than shuffles are.
template <typename P>
GN_DEVICE void rake_into_words(const P& partials, unsigned tree_thread, Slices slices,
                               Words words) {
  const unsigned warps = slices.tree_threads / GN_WARP;
  if (warps == 0) __builtin_unreachable();  // gn_reduce_shape gives whole warps
  const bool in_order = words.algorithm == GNOMON_BLOCK_RAKING;
  const unsigned word = in_order ? tree_thread / warps : tree_thread % GN_WARP;
  const unsigned own_turn = in_order ? tree_thread % warps : tree_thread / GN_WARP;
#pragma unroll 1
  for (unsigned turn = 0; turn < warps; turn++) {
    __syncthreads();
#pragma unroll
    for (unsigned i = 0; i < P::kBatch; i++) {
      if (turn != own_turn || tree_thread >= slices.tree_threads ||
          slices.result(i) >= words.results)
        break;
      GnReal& total = words(slices.result(i), word);
      total = turn == 0 ? partials.value[i] : gn_combine(P::kCombiner, total, partials.value[i]);
    }
  }
}

template <GnCombiner Combiner>
GN_DEVICE GnReal join_words(Words words, unsigned result, unsigned count) {
#pragma unroll 1
  for (unsigned distance = 1; distance < count; distance *= 2) {
#pragma unroll 1
    for (unsigned left = 0; left + distance < count; left += 2 * distance)
      words(result, left) =
          gn_combine(Combiner, words(result, left), words(result, left + distance));
  }
  return words(result, 0);
}

// All threads call this. partials_of(first) gives a thread's partials in the slice that begins at
// tree thread `first`. Thread j calls deliver(total of result j), and a barrier follows.
template <typename P, typename PartialsOf, typename Deliver>
GN_DEVICE void reduce_in_slices(Slices slices, Words words, PartialsOf partials_of,
                                Deliver deliver) {
  const bool shuffles = words.algorithm == GNOMON_BLOCK_SHUFFLE;
#pragma unroll 1
  for (unsigned first = 0; first < slices.tree_threads; first += slices.width.value()) {
    const P partials = partials_of(first);
    if (shuffles)
      shuffle_into_words(partials, first + slices.tree_thread(), slices, words);
    else
      rake_into_words(partials, first + slices.tree_thread(), slices, words);
  }
  __syncthreads();
  const unsigned count =
      shuffles ? shuffle_width(slices).quotient(slices.tree_threads - 1) + 1 : unsigned{GN_WARP};
  if (threadIdx.x < words.results) deliver(join_words<P::kCombiner>(words, threadIdx.x, count));
  __syncthreads();
}

}  // namespace gn
