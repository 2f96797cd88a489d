// Stage 3 of ir/tree.h, and the raking alternatives to it, for a block whose threads are not the
// tree's. To keep the two apart, a thread of the tree is called a column here.
//
// The block takes the columns in passes, a few at a time. Its threads form groups with one thread
// for each column of a pass, and the groups share out the results. Each pass leaves its partials in
// cells of shared memory, which are then joined pairwise.
#pragma once

#include "nvector/cuda/device/kernels/reduce_warp.cuh"
#include "nvector/cuda/ir/tree.h"

namespace gn {

// A pass is narrowest in a block of one warp, with a group for each row of a tile. Each pass then
// needs a cell. One more spreads the results over the banks.
constexpr unsigned kNarrowestPass = GN_WARP / GN_TILE_ROWS;
constexpr unsigned kCellsPerResult = GN_MAX_HEAVY_THREADS / kNarrowestPass + 1;

GN_TRAIT size_t cell_bytes(size_t results) { return results * kCellsPerResult * sizeof(GnReal); }

// A power of two, which divides without a division.
struct PowerOfTwo {
  unsigned log2;

  static PowerOfTwo of(size_t value) { return {static_cast<unsigned>(__builtin_ctzll(value))}; }
  GN_DEVICE unsigned value() const { return 1U << log2; }
  GN_DEVICE unsigned quotient(unsigned n) const { return n >> log2; }
  GN_DEVICE unsigned remainder(unsigned n) const { return n & (value() - 1); }
};

struct Passes {
  unsigned columns;  // in all; for raking, the tree's whole block
  PowerOfTwo width;  // the columns of one pass

  GN_DEVICE unsigned group() const { return width.quotient(threadIdx.x); }
  GN_DEVICE unsigned column() const { return width.remainder(threadIdx.x); }
  // The result that is number i of this thread's batch.
  GN_DEVICE unsigned result(unsigned i) const { return group() + i * GN_TILE_ROWS; }
};

// Where a block joins columns, and how.
struct Cells {
  GnReal* first;
  unsigned results;
  GnomonBlockAlgorithm algorithm;

  GN_DEVICE GnReal& operator()(unsigned result, unsigned cell) const {
    const unsigned offset = result * kCellsPerResult + cell;
    return first[offset];
  }
};

// The columns that one warp joins by shuffles.
GN_DEVICE PowerOfTwo shuffle_width(Passes passes) {
  return {passes.width.value() < GN_WARP ? passes.width.log2 : 5U};
}

template <typename P>
GN_DEVICE void shuffle_into_cells(P partials, unsigned column, Passes passes, Cells cells) {
  const PowerOfTwo width = shuffle_width(passes);
  partials = warp_reduce(partials, width.value());
  if (width.remainder(column) != 0 || column >= passes.columns) return;
#pragma unroll
  for (unsigned i = 0; i < P::kBatch; i++)
    if (passes.result(i) < cells.results)
      cells(passes.result(i), width.quotient(column)) = partials.value[i];
}

// A cell stands for a raking thread of reduce_block.cuh, and takes in the same columns in the same
// order. That needs a barrier for each, so raking is slower here than shuffles are.
template <typename P>
GN_DEVICE void rake_into_cells(const P& partials, unsigned column, Passes passes, Cells cells) {
  const unsigned warps = passes.columns / GN_WARP;
  if (warps == 0) __builtin_unreachable();  // gn_reduce_shape gives whole warps
  const bool in_order = cells.algorithm == GNOMON_BLOCK_RAKING;
  const unsigned cell = in_order ? column / warps : column % GN_WARP;
  const unsigned own_turn = in_order ? column % warps : column / GN_WARP;
#pragma unroll 1
  for (unsigned turn = 0; turn < warps; turn++) {
    __syncthreads();
#pragma unroll
    for (unsigned i = 0; i < P::kBatch; i++) {
      if (turn != own_turn || column >= passes.columns || passes.result(i) >= cells.results) break;
      GnReal& total = cells(passes.result(i), cell);
      total = turn == 0 ? partials.value[i] : gn_combine(P::kCombiner, total, partials.value[i]);
    }
  }
}

template <GnCombiner Combiner>
GN_DEVICE GnReal join_cells(Cells cells, unsigned result, unsigned count) {
#pragma unroll 1
  for (unsigned distance = 1; distance < count; distance *= 2) {
#pragma unroll 1
    for (unsigned left = 0; left + distance < count; left += 2 * distance)
      cells(result, left) =
          gn_combine(Combiner, cells(result, left), cells(result, left + distance));
  }
  return cells(result, 0);
}

// All threads call this. partials_of(first) gives a thread's partials in the pass that begins at
// column `first`. Thread j calls deliver(total of result j), and a barrier follows.
template <typename P, typename PartialsOf, typename Deliver>
GN_DEVICE void reduce_columns(Passes passes, Cells cells, PartialsOf partials_of, Deliver deliver) {
  const bool shuffles = cells.algorithm == GNOMON_BLOCK_SHUFFLE;
#pragma unroll 1
  for (unsigned first = 0; first < passes.columns; first += passes.width.value()) {
    const P partials = partials_of(first);
    if (shuffles)
      shuffle_into_cells(partials, first + passes.column(), passes, cells);
    else
      rake_into_cells(partials, first + passes.column(), passes, cells);
  }
  __syncthreads();
  const unsigned count =
      shuffles ? shuffle_width(passes).quotient(passes.columns - 1) + 1 : unsigned{GN_WARP};
  if (threadIdx.x < cells.results) deliver(join_cells<P::kCombiner>(cells, threadIdx.x, count));
  __syncthreads();
}

}  // namespace gn
