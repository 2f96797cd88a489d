// The inner loops of GnHostLoops. The including file defines GN_TARGET, the attribute that names
// its instruction set. It may also define GN_STREAM_LINE(to, from), a non-temporal copy of 64
// aligned bytes. This header defines GN_LOOPS, the initialiser of a GnHostLoops.
#pragma once

#include "nvector/cuda/host/loops.h"

// ---- Element-wise. Arrays are the same or apart, so iterations are independent.

GN_INLINE GnReal read_if(bool wanted, const GnReal* array, size_t i) {
  return wanted ? array[i] : 0;
}

GN_INLINE GnReal value_at(GnMapOp op, const GnStep* s, size_t i) {
  return gn_map(op, s->a, read_if(gn_map_reads_x(op), s->x, i), s->b,
                read_if(gn_map_reads_y(op), s->y, i));
}

// The step is a copy, which no store can alias.
GN_INLINE void map_with(GnMapOp op, GnStep s, size_t first, size_t count) {
#pragma omp simd
  for (size_t i = first; i < first + count; i++) s.z[i] = value_at(op, &s, i);
}

GN_TARGET static void map(const GnStep* step, size_t first, size_t count) {
  switch (step->op) {
#define GN_CASE(op, ...) \
  case op: map_with(op, *step, first, count); break;
    GN_FOR_EACH_MAP_OP(GN_CASE)
#undef GN_CASE
  }
}

#ifdef GN_STREAM_LINE
GN_TARGET GN_INLINE void stream_with(GnMapOp op, GnStep s, size_t first, size_t end) {
  for (size_t at = first; at < end; at += GN_HOST_LINE) {
    _Alignas(64) GnReal line[GN_HOST_LINE];
#pragma omp simd
    for (size_t i = 0; i < GN_HOST_LINE; i++) line[i] = value_at(op, &s, at + i);
    GN_STREAM_LINE(s.z + at, line);
  }
}

GN_TARGET static void map_nontemporal(const GnStep* step, size_t first, size_t count) {
  const size_t head = gn_min_size(count, -(uintptr_t)(step->z + first) % 64 / sizeof(GnReal));
  const size_t tail = (count - head) % GN_HOST_LINE;
  map(step, first, head);
  switch (step->op) {
#define GN_CASE(op, ...) \
  case op: stream_with(op, *step, first + head, first + count - tail); break;
    GN_FOR_EACH_MAP_OP(GN_CASE)
#undef GN_CASE
  }
  _mm_sfence();  // no other fence or barrier orders such stores
  map(step, first + count - tail, tail);
}
#else
#define map_nontemporal map
#endif

// ---- Reductions
// Where the GPU has idle threads, these loops have shorter arrays. That changes no bit: from stage
// 2 on no sum is -0, so joining with the identity leaves every value as it is.

typedef struct {
  const GnReal *x, *y, *common;
  GnReal* z;
} Arrays;

GN_INLINE Arrays arrays_of(const GnReduction* reduction, size_t result) {
  return (Arrays){reduction->x[result], reduction->y[result], reduction->common, reduction->z};
}

GN_INLINE GnReal take_element(GnReduceOp op, Arrays arrays, size_t i, GnReal partial) {
  const GnReal x = arrays.x[i];
  const GnReal y = read_if(gn_reduce_reads_y(op), arrays.y, i);
  const GnReal common = read_if(gn_reduce_reads_common(op), arrays.common, i);
  if (gn_reduce_has_output(op))
    arrays.z[i] = gn_select(gn_writes_output(op, x), gn_output(op, x, y), arrays.z[i]);
  return gn_accumulate(op, partial, x, y, common);
}

GN_INLINE void fill_identity(GnCombiner combiner, GnReal* values, size_t count) {
#pragma omp simd
  for (size_t i = 0; i < count; i++) values[i] = gn_identity(combiner);
}

GN_INLINE void join_each(GnCombiner combiner, GnReal* left, const GnReal* right, size_t count) {
#pragma omp simd
  for (size_t i = 0; i < count; i++) left[i] = gn_combine(combiner, left[i], right[i]);
}

// Joins neighbours until `wanted` of the `count` values remain, and returns where those are. Both
// numbers are powers of two. `room` has space for `count` values, and each round stores its results
// after those of the round before.
GN_INLINE const GnReal* join_pairwise(GnCombiner combiner, const GnReal* values, size_t count,
                                      size_t wanted, GnReal* room) {
  for (; count > wanted; values = room, count /= 2, room += count) {
#pragma omp simd
    for (size_t i = 0; i < count / 2; i++)
      room[i] = gn_combine(combiner, values[2 * i], values[2 * i + 1]);
  }
  return values;
}

GN_INLINE void accumulate_with(GnReduceOp op, const GnReduction* reduction, size_t result,
                               size_t first, size_t count, bool start, GnReal* items) {
  const Arrays arrays = arrays_of(reduction, result);
  if (start) {  // NOLINT(bugprone-branch-clone): it cannot see into OpenMP loops
#pragma omp simd
    for (size_t i = 0; i < count; i++)
      items[i] = take_element(op, arrays, first + i, gn_identity(gn_combiner(op)));
  } else {
#pragma omp simd
    for (size_t i = 0; i < count; i++) items[i] = take_element(op, arrays, first + i, items[i]);
  }
}

// One row of a tile. With `start`, the accumulators begin from the identity.
GN_TARGET static void accumulate(const GnReduction* reduction, size_t result, size_t first,
                                 size_t count, bool start, GnReal* items) {
  switch (reduction->op) {
#define GN_CASE(op, ...) \
  case op: accumulate_with(op, reduction, result, first, count, start, items); break;
    GN_FOR_EACH_REDUCE_OP(GN_CASE)
#undef GN_CASE
  }
}

GN_INLINE void accumulate_rows(GnReduceOp op, const GnReduction* reduction, size_t result,
                               size_t first, GnReal* items) {
  _Static_assert(GN_TILE_ROWS == 4, "as many as are written out below");
  const Arrays arrays = arrays_of(reduction, result);
  const size_t row = GN_HOST_ROW;
#pragma omp simd
  for (size_t i = 0; i < row; i++) {
    GnReal item = take_element(op, arrays, first + i, gn_identity(gn_combiner(op)));
    item = take_element(op, arrays, first + row + i, item);
    item = take_element(op, arrays, first + 2 * row + i, item);
    items[i] = take_element(op, arrays, first + 3 * row + i, item);
  }
}

GN_TARGET static void accumulate_tile(const GnReduction* reduction, size_t result, size_t first,
                                      size_t count, GnReal* items) {
  // Rows are 4 KB apart, so four rows of three arrays would all map to one set of the cache and
  // evict each other.
  const bool reads_three =
      gn_reduce_reads_y(reduction->op) && gn_reduce_reads_common(reduction->op);
  if (count == GN_HOST_TILE && !reads_three && !reduction->z) {
    switch (reduction->op) {
#define GN_CASE(op, ...) \
  case op: accumulate_rows(op, reduction, result, first, items); return;
      GN_FOR_EACH_REDUCE_OP(GN_CASE)
#undef GN_CASE
    }
  }
  for (size_t at = 0; at < count; at += GN_HOST_ROW)
    accumulate(reduction, result, first + at, gn_min_size(GN_HOST_ROW, count - at), at == 0, items);
}

GN_INLINE void join_items_with(GnCombiner combiner, GnReal* items, size_t used, bool start,
                               GnReal* partials, size_t threads) {
  const size_t width = threads * GN_PACK_ITEMS;
  _Alignas(64) GnReal room[GN_HOST_ROW];
  fill_identity(combiner, items + used, width - used);
  const GnReal* pairs = join_pairwise(combiner, items, width, 2 * threads, room);
  // Joining the identity changes only a sum, and only if it is -0.
  if (start && combiner != GN_SUM) {
    (void)join_pairwise(combiner, pairs, 2 * threads, threads, partials);
    return;
  }
  if (start) fill_identity(combiner, partials, threads);
  join_each(combiner, partials,
            join_pairwise(combiner, pairs, 2 * threads, threads, room + width - 2 * threads),
            threads);
}

GN_TARGET static void join_items(GnCombiner combiner, GnReal* items, size_t used, bool start,
                                 GnReal* partials, size_t threads) {
  switch (combiner) {
#define GN_CASE(name, ...) \
  case name: join_items_with(name, items, used, start, partials, threads); break;
    GN_FOR_EACH_COMBINER(GN_CASE)
#undef GN_CASE
  }
}

GN_INLINE GnReal join_threads_with(GnCombiner combiner, const GnReal* partials, size_t threads) {
  _Alignas(64) GnReal room[GN_DEFAULT_THREADS];
  if (threads != GN_DEFAULT_THREADS) return *join_pairwise(combiner, partials, threads, 1, room);
  // Rounds of known length need no code for remainders, and the last ones stay in registers.
  enum { ROUNDS = 8 };
  _Static_assert(1 << ROUNDS == GN_DEFAULT_THREADS, "each round halves the count");
  GnReal* next = room;
#pragma GCC unroll 8
  for (size_t round = 0; round < ROUNDS; round++) {
    const size_t count = (size_t)GN_DEFAULT_THREADS >> round;
    partials = join_pairwise(combiner, partials, count, count / 2, next);
    next += count / 2;
  }
  return *partials;
}

GN_TARGET static GnReal join_threads(GnCombiner combiner, const GnReal* partials, size_t threads) {
  switch (combiner) {
#define GN_CASE(name, ...) \
  case name: return join_threads_with(name, partials, threads);
    GN_FOR_EACH_COMBINER(GN_CASE)
#undef GN_CASE
  }
  __builtin_unreachable();
}

GN_INLINE GnReal join_blocks_with(GnCombiner combiner, const GnReal* values, size_t blocks) {
  const size_t threads = gn_active_threads(blocks);
  _Alignas(64) GnReal partials[GN_DEFAULT_THREADS];
  _Alignas(64) GnReal room[GN_DEFAULT_THREADS];
  fill_identity(combiner, partials, threads);
  for (size_t first = 0; first < blocks; first += threads)
    join_each(combiner, partials, values + first, gn_min_size(threads, blocks - first));
  return *join_pairwise(combiner, partials, threads, 1, room);
}

GN_TARGET static GnReal join_blocks(GnCombiner combiner, const GnReal* values, size_t blocks) {
  switch (combiner) {
#define GN_CASE(name, ...) \
  case name: return join_blocks_with(name, values, blocks);
    GN_FOR_EACH_COMBINER(GN_CASE)
#undef GN_CASE
  }
  __builtin_unreachable();
}

// ---- Binned sums

GN_INLINE void find_terms(GnReduceOp op, Arrays arrays, size_t first, size_t count, double* terms) {
  if (!gn_reduce_is_sum(op)) __builtin_unreachable();
#pragma omp simd
  for (size_t i = 0; i < count; i++)
    terms[i] = gn_term(op, arrays.x[first + i], read_if(gn_reduce_reads_y(op), arrays.y, first + i),
                       read_if(gn_reduce_reads_common(op), arrays.common, first + i));
}

GN_TARGET static void accumulate_binned(const GnReduction* reduction, size_t result, size_t first,
                                        size_t count, GnBinAccumulator* accumulator) {
  _Alignas(64) double terms[GN_HOST_ROW];
  switch (reduction->op) {
#define GN_CASE(op, ...) \
  case op: find_terms(op, arrays_of(reduction, result), first, count, terms); break;
    GN_FOR_EACH_REDUCE_OP(GN_CASE)
#undef GN_CASE
  }
  gn_accumulate_terms(accumulator, terms, count);
}

#define GN_LOOPS                                                                  \
  {                                                                               \
    map, map_nontemporal, accumulate_tile, join_items, join_threads, join_blocks, \
        accumulate_binned                                                         \
  }
