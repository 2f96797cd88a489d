// The thread layer: stages 1 and 2 of ir/tree.h. Every thread holds its own partials.
#pragma once

#include "nvector/cuda/device/kernels/pack.cuh"
#include "nvector/cuda/device/kernels/reduce_binned.cuh"
#include "nvector/cuda/ir/work.h"

namespace gn {

template <GnCombiner Combiner>
GN_DEVICE Pack identity_pack() {
  Pack items;
#pragma unroll
  for (GnReal& item : items.item) item = gn_identity(Combiner);
  return items;
}

template <GnReduceOp Op, typename Access>
GN_DEVICE void accumulate_pack(Pack& items, const Pack& x, const Pack& y, const Pack& common,
                               Access access, size_t first) {
#pragma unroll
  for (size_t i = 0; i < GN_PACK_ITEMS; i++)
    if (access.has(first + i))
      items.item[i] = gn_accumulate(Op, items.item[i], x.item[i], y.item[i], common.item[i]);
}

// Neighbours first. The count is a power of two, and the values are overwritten.
template <GnCombiner Combiner, size_t Count>
GN_DEVICE GnReal join_pairwise(GnReal (&values)[Count]) {
#pragma unroll
  for (size_t width = Count / 2; width > 0; width /= 2) {
#pragma unroll
    for (size_t i = 0; i < width; i++)
      values[i] = gn_combine(Combiner, values[2 * i], values[2 * i + 1]);
  }
  return values[0];
}

// A thread's share of one tile of one array.
struct TileRows {
  Pack row[GN_TILE_ROWS];
};

template <bool Wanted, typename Access>
GN_DEVICE TileRows load_rows(const GnReal* array, Access access, size_t first) {
  TileRows rows = {};
  if constexpr (Wanted) {
#pragma unroll
    for (unsigned r = 0; r < GN_TILE_ROWS; r++)
      rows.row[r] = access.load(array, first + r * row_length());
  }
  return rows;
}

template <GnReduceOp Op, typename Access>
GN_DEVICE void write_output(GnReal* z, const Pack& x, const Pack& y, Access access, size_t first) {
  Pack output;
  bool whole = true;
#pragma unroll
  for (size_t i = 0; i < GN_PACK_ITEMS; i++) {
    output.item[i] = gn_output(Op, x.item[i], y.item[i]);
    whole = whole && gn_writes_output(Op, x.item[i]);
  }
  if (whole) return access.store(z, first, output);
#pragma unroll
  for (size_t i = 0; i < GN_PACK_ITEMS; i++)
    if (access.has(first + i) && gn_writes_output(Op, x.item[i])) z[first + i] = output.item[i];
}

template <GnReduceOp Op, typename Access>
GN_DEVICE GnReal reduce_rows(const GnReduction& reduction, unsigned result, const TileRows& common,
                             Access access, size_t first) {
  const TileRows x = load_rows<true>(reduction.x[result], access, first);
  const TileRows y = load_rows<gn_reduce_reads_y(Op)>(reduction.y[result], access, first);

  Pack items = identity_pack<gn_combiner(Op)>();
#pragma unroll
  for (unsigned r = 0; r < GN_TILE_ROWS; r++) {
    const size_t at = first + r * row_length();
    accumulate_pack<Op>(items, x.row[r], y.row[r], common.row[r], access, at);
    if constexpr (gn_reduce_has_output(Op))
      write_output<Op>(reduction.z, x.row[r], y.row[r], access, at);
  }
  return join_pairwise<gn_combiner(Op)>(items.item);
}

// Reduces the thread's share of one of `virtual_blocks`, reading the common vector once.
template <GnReduceOp Op, typename P>
GN_DEVICE P thread_reduce(const GnReduction& reduction, Results results, Extent extent,
                          unsigned virtual_block, unsigned virtual_blocks) {
  P partials = P::identity();
  for_each_tile(extent, GN_TILE_ROWS, virtual_block, virtual_blocks,
                [&](auto access, size_t first) {
                  const TileRows common =
                      load_rows<gn_reduce_reads_common(Op)>(reduction.common, access, first);
                  partials.join(P::from([&](unsigned j) {
                    if (j > 0 && j >= results.count) return gn_identity(P::kCombiner);
                    return reduce_rows<Op>(reduction, results.first + j, common, access, first);
                  }));
                });
  return partials;
}

// ---- The same for binned sums

template <GnReduceOp Op>
GN_DEVICE void terms_of(const Pack& x, const Pack& y, const Pack& common, double* terms) {
#pragma unroll
  for (size_t i = 0; i < GN_PACK_ITEMS; i++)
    terms[i] = gn_term(Op, x.item[i], y.item[i], common.item[i]);
}

// The thread layer of binned sums. Only its loads need bounds checks: beyond the end they give
// zeros, which add nothing to a sum.
template <GnReduceOp Op, unsigned Batch>
GN_DEVICE BinAccumulators<Batch> thread_reduce_binned(const GnReduction& reduction, Results results,
                                                      Extent extent, unsigned virtual_block,
                                                      unsigned virtual_blocks) {
  BinAccumulators<Batch> accumulators = {};
  walk_tiles(
      extent, GN_TILE_ROWS, virtual_block, virtual_blocks, [&](bool vectorised, size_t first) {
        TileRows common = {};
        accumulators.for_each(results.count, [&](unsigned j, GnBinAccumulator& accumulator) {
          double terms[GN_TILE_ROWS * GN_PACK_ITEMS];
          with_access(vectorised, extent, [&](auto access) {
            if (j == 0)
              common = load_rows<gn_reduce_reads_common(Op)>(reduction.common, access, first);
            const TileRows x = load_rows<true>(reduction.x[results.first + j], access, first);
            const TileRows y =
                load_rows<gn_reduce_reads_y(Op)>(reduction.y[results.first + j], access, first);
#pragma unroll
            for (size_t r = 0; r < GN_TILE_ROWS; r++)
              terms_of<Op>(x.row[r], y.row[r], common.row[r], &terms[r * GN_PACK_ITEMS]);
          });
          gn_accumulate_terms(&accumulator, terms, size_t{GN_TILE_ROWS} * GN_PACK_ITEMS);
        });
      });
  return accumulators;
}

}  // namespace gn
