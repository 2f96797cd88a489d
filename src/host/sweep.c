// Everything that a part does to a strip of elements happens together, while the strip is in the
// cache. All sweeps split the tiles alike, so that a thread finds what it wrote last in its own.
#include "host/sweep.h"

#include <omp.h>

enum {
  STREAMING_LENGTH = GN_HOST_STREAMING_BYTES / sizeof(GnReal),
  STREAMING_STRIP = GN_HOST_STRIP_BYTES / sizeof(GnReal),
  LINE = 64 / sizeof(GnReal)
};
_Static_assert(GN_HOST_ROW % STREAMING_STRIP == 0, "a strip lies in one row");

typedef struct {
  const GnSweep* sweep;
  const GnHostLoops* loops;
  size_t blocks;  // that the tiles are dealt to
  bool backwards;
  GnReal (*partials)[GN_MAX_VIRTUAL_BLOCKS];  // row 0 is for the first part's first result
} Job;

typedef GnReal Lanes[GN_HOST_ROW];

// Fetches one stage's share of the arrays into the second-level cache.
static void fetch_strip(const GnPart* part, size_t first, size_t stage, size_t stages) {
  for (size_t a = stage; a < part->array_count; a += stages)
    for (size_t i = 0; i < STREAMING_STRIP; i += LINE)
      __builtin_prefetch(part->arrays[a] + first + i, 0, 2);
}

// `next` is where this thread's next tile begins, or beyond the vector.
static void stream_tile(const Job* job, const GnPart* part, size_t first, size_t next,
                        Lanes* lanes) {
  const GnSweep* sweep = job->sweep;
  const size_t length = gn_min_size(GN_HOST_TILE, sweep->length - first);
  const size_t stages = part->step_count + part->result_count;
  for (size_t at = 0; at < length; at += STREAMING_STRIP) {
    const size_t count = gn_min_size(STREAMING_STRIP, length - at);
    const size_t ahead =
        at + GN_HOST_ROW < GN_HOST_TILE ? first + at + GN_HOST_ROW : next + at % GN_HOST_ROW;
    for (size_t stage = 0; stage < stages; stage++) {
      if (ahead <= sweep->length - STREAMING_STRIP) fetch_strip(part, ahead, stage, stages);
      if (stage < part->step_count) {
        job->loops->map(&part->steps[stage], first + at, count);
      } else {
        const size_t j = stage - part->step_count;
        job->loops->accumulate(sweep->reduction, part->first_result + j, first + at, count,
                               at < GN_HOST_ROW, &lanes[j][at % GN_HOST_ROW]);
      }
    }
  }
}

static void visit_cached_tile(const Job* job, const GnPart* part, size_t first, Lanes* lanes) {
  const size_t length = gn_min_size(GN_HOST_TILE, job->sweep->length - first);
  for (size_t at = 0; at < length; at += GN_HOST_ROW)
    for (size_t k = 0; k < part->step_count; k++)
      job->loops->map(&part->steps[k], first + at, gn_min_size(GN_HOST_ROW, length - at));
  for (size_t j = 0; j < part->result_count; j++)
    job->loops->accumulate_tile(job->sweep->reduction, part->first_result + j, first, length,
                                lanes[j]);
}

static void visit_block(const Job* job, const GnPart* part, size_t block) {
  const GnSweep* sweep = job->sweep;
  const size_t stride = job->blocks * GN_HOST_TILE;
  const size_t start = block * GN_HOST_TILE;
  const size_t next_start = job->backwards ? start - GN_HOST_TILE : start + GN_HOST_TILE;
  const size_t threads = gn_busy_threads(gn_divide_up(sweep->length - start, GN_LANES));
  _Alignas(64) Lanes lanes[GN_RESULTS_PER_SWEEP];
  _Alignas(64) GnReal partials[GN_RESULTS_PER_SWEEP][GN_DEFAULT_THREADS];
  for (size_t first = start; first < sweep->length; first += stride) {
    if (sweep->length < STREAMING_LENGTH)
      visit_cached_tile(job, part, first, lanes);
    else
      stream_tile(job, part, first, first + stride < sweep->length ? first + stride : next_start,
                  lanes);
    for (size_t j = 0; j < part->result_count; j++)
      job->loops->join_lanes(sweep->reduction->op, lanes[j],
                             gn_min_size(GN_HOST_ROW, sweep->length - first), first == start,
                             partials[j], threads);
  }
  for (size_t j = 0; j < part->result_count; j++)
    job->partials[part->first_result - sweep->parts->first_result + j][block] =
        job->loops->join_threads(sweep->reduction->op, partials[j], threads);
}

// A lone step needs no strips, and the hardware fetches ahead for it.
static void stretch_step(const Job* job, const GnStep* step, size_t first_tile, size_t tiles) {
  const size_t stretch = (size_t)GN_HOST_STRETCH_TILES * GN_HOST_TILE;
  const size_t end = gn_min_size((first_tile + tiles) * GN_HOST_TILE, job->sweep->length);
  const size_t count = gn_divide_up(tiles, GN_HOST_STRETCH_TILES);
  for (size_t k = 0; k < count; k++) {
    const size_t at = first_tile * GN_HOST_TILE + (job->backwards ? count - 1 - k : k) * stretch;
    job->loops->map(step, at, gn_min_size(stretch, end - at));
  }
}

static void visit_share(const Job* job, size_t first, size_t count) {
  const GnSweep* sweep = job->sweep;
  for (const GnPart* part = sweep->parts; part < sweep->parts + sweep->part_count; part++) {
    if (!sweep->reduction && part->step_count == 1) {
      stretch_step(job, part->steps, first, count);
      continue;
    }
    for (size_t k = 0; k < count; k++)
      visit_block(job, part, first + (job->backwards ? count - 1 - k : k));
  }
}

static int team_for(const Job* job) {
  if (gn_is_short(job->sweep->length)) return 1;
  return (int)gn_min_size(job->blocks / GN_HOST_TILES_PER_THREAD, (size_t)omp_get_max_threads());
}

static void visit_blocks(const Job* job) {
  const int team = team_for(job);
  if (team == 1) {  // even a team of one would cost more than a short vector
    visit_share(job, 0, job->blocks);
    return;
  }
#pragma omp parallel num_threads(team)
  {
    const size_t member = (size_t)omp_get_thread_num();
    const size_t members = (size_t)omp_get_num_threads();
    const size_t first = job->blocks * member / members;
    visit_share(job, first, job->blocks * (member + 1) / members - first);
  }
}

void gn_sweep(const GnSweep* sweep, GnReal* results) {
  // Each sweep of a long vector starts where the last one ended, on data that is still in the
  // cache. The order of blocks has no effect on any result.
  static _Thread_local bool backwards;
  const bool turns = sweep->length >= STREAMING_LENGTH;
  if (turns) backwards = !backwards;

  GnReal partials[GN_RESULTS_PER_SWEEP][GN_MAX_VIRTUAL_BLOCKS];
  const size_t blocks = sweep->reduction ? gn_virtual_blocks(sweep->length, GN_DEFAULT_THREADS)
                                         : gn_divide_up(sweep->length, GN_HOST_TILE);
  const Job job = {sweep, gn_host_loops(), blocks, turns && backwards, partials};
  visit_blocks(&job);
  if (!sweep->reduction) return;

  const size_t first = sweep->parts->first_result;
  const GnPart* last = &sweep->parts[sweep->part_count - 1];
  for (size_t j = first; j < last->first_result + last->result_count; j++)
    results[j] = blocks == 1
                     ? partials[j - first][0]
                     : job.loops->join_blocks(sweep->reduction->op, partials[j - first], blocks);
}
