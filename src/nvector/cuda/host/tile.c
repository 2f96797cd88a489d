#include "nvector/cuda/host/tile.h"

enum { STRIP = GN_HOST_STRIP_BYTES / sizeof(GnReal) };
_Static_assert(GN_HOST_ROW % STRIP == 0, "a strip lies in one row");

// Fetches one stage's share of the arrays into the second-level cache.
static void fetch_strip(const GnPart* part, size_t first, size_t stage, size_t stages) {
  for (size_t a = stage; a < part->array_count; a += stages)
    for (size_t i = 0; i < STRIP; i += GN_HOST_LINE)
      __builtin_prefetch(part->arrays[a] + first + i, 0, 2);
}

void gn_visit_tile(const GnVisit* visit, size_t first, size_t next, GnRunning* running) {
  const GnSweep* sweep = visit->sweep;
  const GnHostLoops* loops = visit->loops;
  const GnPart* part = visit->part;
  const GnReduction* reduction = sweep->reduction;
  const size_t length = gn_min_size(GN_HOST_TILE, sweep->length - first);
  const bool streamed = visit->streamed;
  const size_t strip = streamed ? STRIP : GN_HOST_ROW;
  // In the cache it pays to take all rows of a lane at once, after the steps.
  const bool by_lanes = !streamed && reduction && !reduction->binned;
  const size_t stages = part->step_count + (by_lanes ? 0 : part->result_count);

  for (size_t at = 0; at < length; at += strip) {
    const size_t count = gn_min_size(strip, length - at);
    const size_t ahead =
        at + GN_HOST_ROW < GN_HOST_TILE ? first + at + GN_HOST_ROW : next + at % GN_HOST_ROW;
    for (size_t stage = 0; stage < stages; stage++) {
      if (streamed && ahead <= sweep->length - STRIP) fetch_strip(part, ahead, stage, stages);
      const size_t j = stage - part->step_count;
      if (stage < part->step_count || !reduction)
        loops->map(&part->steps[stage], first + at, count);
      else if (reduction->binned)
        loops->tally(reduction, part->first_result + j, first + at, count, &running[j].tally);
      else
        loops->accumulate(reduction, part->first_result + j, first + at, count, at < GN_HOST_ROW,
                          &running[j].lanes[at % GN_HOST_ROW]);
    }
  }
  for (size_t j = 0; by_lanes && j < part->result_count; j++)
    loops->accumulate_tile(reduction, part->first_result + j, first, length, running[j].lanes);
}
