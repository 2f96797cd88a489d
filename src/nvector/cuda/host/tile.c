#include "nvector/cuda/host/tile.h"

enum { STRIP = GN_HOST_STRIP_BYTES / sizeof(GnReal) };
_Static_assert(GN_HOST_ROW % STRIP == 0, "a strip lies in one row");

// Prefetches a strip of some of the arrays into the second-level cache. The group's steps and
// results are its stages, and each stage takes a share of the arrays, which spreads the prefetches
// over time.
static void prefetch_strip(const GnGroup* group, size_t first, size_t stage, size_t stages) {
  for (size_t a = stage; a < group->array_count; a += stages)
    for (size_t i = 0; i < STRIP; i += GN_HOST_LINE)
      __builtin_prefetch(group->arrays[a] + first + i, 0, 2);
}

void gn_run_tile(const GnTileTask* task, size_t first, size_t next) {
  GnThreadScratch* scratch = task->scratch;
  const GnParallelLoop* loop = task->loop;
  const GnHostLoops* inner_loops = task->inner_loops;
  const GnGroup* group = task->group;
  const GnReduction* reduction = loop->reduction;
  const size_t length = gn_min_size(GN_HOST_TILE, loop->length - first);
  const bool prefetched = task->prefetched;
  const size_t strip = prefetched ? STRIP : GN_HOST_ROW;
  // When the data are in the cache, it is faster to reduce the whole tile after the steps, because
  // each item's accumulator then stays in a register over all rows.
  const bool by_items = !prefetched && reduction && !reduction->binned;
  const size_t stages = group->step_count + (by_items ? 0 : group->result_count);

  for (size_t at = 0; at < length; at += strip) {
    const size_t count = gn_min_size(strip, length - at);
    const size_t ahead =
        at + GN_HOST_ROW < GN_HOST_TILE ? first + at + GN_HOST_ROW : next + at % GN_HOST_ROW;
    for (size_t stage = 0; stage < stages; stage++) {
      if (prefetched && ahead <= loop->length - STRIP) prefetch_strip(group, ahead, stage, stages);
      const size_t j = stage - group->step_count;
      if (stage < group->step_count || !reduction)
        inner_loops->map(&group->steps[stage], first + at, count);
      else if (reduction->binned)
        inner_loops->accumulate_binned(reduction, group->first_result + j, first + at, count,
                                       &scratch->results[j].accumulator);
      else
        inner_loops->accumulate(reduction, group->first_result + j, first + at, count,
                                at < GN_HOST_ROW, &scratch->results[j].items[at % GN_HOST_ROW]);
    }
  }
  for (size_t j = 0; by_items && j < group->result_count; j++)
    inner_loops->accumulate_tile(reduction, group->first_result + j, first, length,
                                 scratch->results[j].items);
}
