// The loops behind GnHostLoops. The including file defines GN_TARGET, the attribute that names its
// instruction set, and gets `map`, `reduce_block` and `join_blocks`.
#pragma once

#include "host/loops.h"

// ---- Element-wise. Arrays are the same or apart, so iterations are independent.

GN_INLINE void map_with(GnMapOp op, const GnStep* step, size_t first, size_t count) {
  const GnStep s = *step;  // a copy, which no store can alias
#pragma omp simd
  for (size_t i = first; i < first + count; i++)
    s.z[i] = gn_map(op, s.a, gn_map_reads_x(op) ? s.x[i] : 0, s.b, gn_map_reads_y(op) ? s.y[i] : 0);
}

GN_TARGET static void map(const GnStep* step, size_t first, size_t count) {
  switch (step->op) {
#define GN_CASE(op) \
  case op: map_with(op, step, first, count); break;
    GN_FOR_EACH_MAP_OP(GN_CASE)
#undef GN_CASE
  }
}

// ---- Reductions
// Where the GPU has idle threads, these loops have shorter arrays. That changes no bit: from stage
// 2 on no sum is -0, so joining with the identity leaves every value as it is.

typedef struct {
  const GnReal *x, *y, *common;
  GnReal* z;
} Arrays;

GN_INLINE GnReal take_element(GnReduceOp op, Arrays arrays, size_t i, GnReal partial) {
  const GnReal x = arrays.x[i];
  const GnReal y = gn_reduce_reads_y(op) ? arrays.y[i] : 0;
  const GnReal common = gn_reduce_reads_common(op) ? arrays.common[i] : 0;
  if (gn_writes_output(op, x)) arrays.z[i] = gn_output(op, x, y);
  return gn_accumulate(op, partial, x, y, common);
}

GN_INLINE void fill_identity(GnReduceOp op, GnReal* values, size_t count) {
#pragma omp simd
  for (size_t i = 0; i < count; i++) values[i] = gn_identity(op);
}

GN_INLINE void join_each(GnReduceOp op, GnReal* left, const GnReal* right, size_t count) {
#pragma omp simd
  for (size_t i = 0; i < count; i++) left[i] = gn_combine(op, left[i], right[i]);
}

// Joins neighbours until `wanted` of the `count` values remain, and returns where those are. Both
// numbers are powers of two. Each round writes behind the last, so `values` needs twice the room.
GN_INLINE const GnReal* join_pairwise(GnReduceOp op, GnReal* values, size_t count, size_t wanted) {
  for (; count > wanted; values += count, count /= 2) {
#pragma omp simd
    for (size_t i = 0; i < count / 2; i++)
      values[count + i] = gn_combine(op, values[2 * i], values[2 * i + 1]);
  }
  return values;
}

// The smallest power of two that covers the busy threads.
GN_INLINE size_t threads_for(size_t values) {
  size_t threads = GN_DEFAULT_THREADS;
  while (threads / 2 >= values && threads > 1) threads /= 2;
  return threads;
}

// Stage 1 for the tile at `first`, into `width` lanes.
GN_INLINE void reduce_lanes(GnReduceOp op, Arrays arrays, size_t first, size_t length,
                            GnReal* lanes, size_t width) {
  if (length - first >= GN_HOST_TILE) {
#pragma omp simd
    for (size_t l = 0; l < GN_HOST_ROW; l++) {
      GnReal lane = gn_identity(op);
#pragma GCC unroll 16
      for (size_t r = 0; r < GN_TILE_ROWS; r++)
        lane = take_element(op, arrays, first + r * GN_HOST_ROW + l, lane);
      lanes[l] = lane;
    }
    return;
  }
  fill_identity(op, lanes, width);
  for (; first < length; first += GN_HOST_ROW) {
    const size_t count = gn_min_size(GN_HOST_ROW, length - first);
#pragma omp simd
    for (size_t l = 0; l < count; l++) lanes[l] = take_element(op, arrays, first + l, lanes[l]);
  }
}

GN_INLINE GnReal reduce_block_with(GnReduceOp op, const GnReduction* reduction, size_t result,
                                   size_t block) {
  const Arrays arrays = {reduction->x[result], reduction->y[result], reduction->common,
                         reduction->z};
  const size_t length = reduction->length;
  const size_t stride = gn_virtual_blocks(length, GN_DEFAULT_THREADS) * GN_HOST_TILE;
  const size_t threads = threads_for(gn_divide_up(length - block * GN_HOST_TILE, GN_LANES));
  _Alignas(64) GnReal lanes[2 * GN_HOST_ROW];
  _Alignas(64) GnReal partials[2 * GN_DEFAULT_THREADS];

  fill_identity(op, partials, threads);
  for (size_t first = block * GN_HOST_TILE; first < length; first += stride) {
    reduce_lanes(op, arrays, first, length, lanes, threads * GN_LANES);
    join_each(op, partials, join_pairwise(op, lanes, threads * GN_LANES, threads), threads);
  }
  return *join_pairwise(op, partials, threads, 1);
}

GN_TARGET static GnReal reduce_block(const GnReduction* reduction, size_t result, size_t block) {
  switch (reduction->op) {
#define GN_CASE(op) \
  case op: return reduce_block_with(op, reduction, result, block);
    GN_FOR_EACH_REDUCE_OP(GN_CASE)
#undef GN_CASE
  }
  __builtin_unreachable();
}

GN_TARGET static GnReal join_blocks(GnReduceOp op, const GnReal* blocks, size_t count) {
  const size_t threads = threads_for(count);
  GnReal partials[2 * GN_DEFAULT_THREADS];
  fill_identity(op, partials, threads);
  for (size_t first = 0; first < count; first += threads)
    join_each(op, partials, blocks + first, gn_min_size(threads, count - first));
  return *join_pairwise(op, partials, threads, 1);
}
