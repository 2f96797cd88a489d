// The thread layer: stages 1 and 2 of ir/tree.h. Every thread holds its own partials.
#pragma once

#include "nvector/cuda/device/kernels/pack.cuh"
#include "nvector/cuda/device/kernels/reduce_binned.cuh"
#include "nvector/cuda/ir/record.h"

namespace gn {

template <GnCombiner Combiner>
GN_DEVICE Pack identity_pack() {
  Pack lanes;
#pragma unroll
  for (GnReal& lane : lanes.lane) lane = gn_identity(Combiner);
  return lanes;
}

template <GnReduceOp Op, typename Access>
GN_DEVICE void accumulate_pack(Pack& lanes, const Pack& x, const Pack& y, const Pack& common,
                               Access access, size_t first) {
#pragma unroll
  for (size_t l = 0; l < GN_LANES; l++)
    if (access.has(first + l))
      lanes.lane[l] = gn_accumulate(Op, lanes.lane[l], x.lane[l], y.lane[l], common.lane[l]);
}

template <GnCombiner Combiner>
GN_DEVICE GnReal join_lanes(Pack lanes) {
#pragma unroll
  for (size_t width = GN_LANES / 2; width > 0; width /= 2) {
#pragma unroll
    for (size_t l = 0; l < width; l++)
      lanes.lane[l] = gn_combine(Combiner, lanes.lane[2 * l], lanes.lane[2 * l + 1]);
  }
  return lanes.lane[0];
}

// A thread's share of one tile of one array.
struct Column {
  Pack row[GN_TILE_ROWS];
};

template <bool Wanted, typename Access>
GN_DEVICE Column load_column(const GnReal* array, Access access, size_t first) {
  Column column = {};
  if constexpr (Wanted) {
#pragma unroll
    for (unsigned r = 0; r < GN_TILE_ROWS; r++)
      column.row[r] = access.load(array, first + r * row_length());
  }
  return column;
}

template <GnReduceOp Op, typename Access>
GN_DEVICE void write_output(GnReal* z, const Pack& x, const Pack& y, Access access, size_t first) {
  Pack output;
  bool whole = true;
#pragma unroll
  for (size_t l = 0; l < GN_LANES; l++) {
    output.lane[l] = gn_output(Op, x.lane[l], y.lane[l]);
    whole = whole && gn_writes_output(Op, x.lane[l]);
  }
  if (whole) return access.store(z, first, output);
#pragma unroll
  for (size_t l = 0; l < GN_LANES; l++)
    if (access.has(first + l) && gn_writes_output(Op, x.lane[l])) z[first + l] = output.lane[l];
}

template <GnReduceOp Op, typename Access>
GN_DEVICE GnReal reduce_column(const GnReduction& reduction, unsigned result, const Column& common,
                               Access access, size_t first) {
  const Column x = load_column<true>(reduction.x[result], access, first);
  const Column y = load_column<gn_reduce_reads_y(Op)>(reduction.y[result], access, first);

  Pack lanes = identity_pack<gn_combiner(Op)>();
#pragma unroll
  for (unsigned r = 0; r < GN_TILE_ROWS; r++) {
    const size_t at = first + r * row_length();
    accumulate_pack<Op>(lanes, x.row[r], y.row[r], common.row[r], access, at);
    if constexpr (gn_reduce_has_output(Op))
      write_output<Op>(reduction.z, x.row[r], y.row[r], access, at);
  }
  return join_lanes<gn_combiner(Op)>(lanes);
}

// Reduces the thread's share of one of `virtual_blocks`, reading the common vector once.
template <GnReduceOp Op, typename P>
GN_DEVICE P thread_reduce(const GnReduction& reduction, Results results, Extent extent,
                          unsigned virtual_block, unsigned virtual_blocks) {
  P partials = P::identity();
  for_each_tile(extent, GN_TILE_ROWS, virtual_block, virtual_blocks,
                [&](auto access, size_t first) {
                  const Column common =
                      load_column<gn_reduce_reads_common(Op)>(reduction.common, access, first);
                  partials.join(P::from([&](unsigned j) {
                    if (j > 0 && j >= results.count) return gn_identity(P::kCombiner);
                    return reduce_column<Op>(reduction, results.first + j, common, access, first);
                  }));
                });
  return partials;
}

// ---- The same for binned sums

template <GnReduceOp Op>
GN_DEVICE void terms_of(const Pack& x, const Pack& y, const Pack& common, double* terms) {
#pragma unroll
  for (size_t l = 0; l < GN_LANES; l++)
    terms[l] = gn_term(Op, x.lane[l], y.lane[l], common.lane[l]);
}

// Only the loads depend on the kind of access: beyond the end they give zeros, which add nothing.
template <GnReduceOp Op, unsigned Batch>
GN_DEVICE Tallies<Batch> thread_tally(const GnReduction& reduction, Results results, Extent extent,
                                      unsigned virtual_block, unsigned virtual_blocks) {
  Tallies<Batch> tallies = {};
  walk_tiles(extent, GN_TILE_ROWS, virtual_block, virtual_blocks, [&](bool wide, size_t first) {
    Column common = {};
    tallies.for_each(results.count, [&](unsigned j, GnTally& tally) {
      double terms[GN_TILE_ROWS * GN_LANES];
      with_access(wide, extent, [&](auto access) {
        if (j == 0)
          common = load_column<gn_reduce_reads_common(Op)>(reduction.common, access, first);
        const Column x = load_column<true>(reduction.x[results.first + j], access, first);
        const Column y =
            load_column<gn_reduce_reads_y(Op)>(reduction.y[results.first + j], access, first);
#pragma unroll
        for (size_t r = 0; r < GN_TILE_ROWS; r++)
          terms_of<Op>(x.row[r], y.row[r], common.row[r], &terms[r * GN_LANES]);
      });
      gn_tally_add(&tally, terms, size_t{GN_TILE_ROWS} * GN_LANES);
    });
  });
  return tallies;
}

}  // namespace gn
