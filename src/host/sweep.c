// Everything that a sweep does to a strip of elements happens together, while the strip is in the
// cache. All sweeps split the tiles alike, so that a thread finds what it wrote last in its own.
#include "host/sweep.h"

#include <omp.h>

enum {
  // Starting a team costs about a microsecond, which is the time of a few tiles.
  TILES_PER_THREAD = 4,

  // Arrays of a megabyte come from beyond the core's caches. The hardware does not fetch ahead on
  // one while the steps are busy with others, so the sweep does, a row ahead. Strips of a kilobyte
  // are short enough to keep memory busy; 512 bytes and 2 KB were no faster on a Zen 4.
  STREAMING_LENGTH = (1 << 20) / sizeof(GnReal),
  STREAMING_STRIP = 1024 / sizeof(GnReal),
  LINE = 64 / sizeof(GnReal)
};

typedef struct {
  const GnSweep* sweep;
  const GnHostLoops* loops;
  size_t blocks;  // that the tiles are dealt to
  bool backwards;
  GnReal (*partials)[GN_MAX_VIRTUAL_BLOCKS];
} Job;

// Fetches one stage's share of the arrays into the second-level cache.
static void fetch_strip(const GnSweep* sweep, size_t first, size_t stage, size_t stages) {
  for (size_t a = stage; a < sweep->array_count; a += stages)
    for (size_t i = 0; i < STREAMING_STRIP; i += LINE)
      __builtin_prefetch(sweep->arrays[a] + first + i, 0, 2);
}

// `next` is where this thread's next tile begins, or beyond the vector.
static void visit_tile(const Job* job, size_t first, size_t next, GnReal (*lanes)[GN_HOST_ROW]) {
  const GnSweep* sweep = job->sweep;
  const bool streaming = sweep->length >= STREAMING_LENGTH;
  const size_t strip = streaming ? STREAMING_STRIP : GN_HOST_ROW;
  const size_t length = gn_min_size(GN_HOST_TILE, sweep->length - first);
  const size_t stages = sweep->step_count + sweep->result_count;
  for (size_t at = 0; at < length; at += strip) {
    const size_t count = gn_min_size(strip, length - at);
    const size_t ahead =
        at + GN_HOST_ROW < GN_HOST_TILE ? first + at + GN_HOST_ROW : next + at % GN_HOST_ROW;
    const bool fetching = streaming && ahead <= sweep->length - STREAMING_STRIP;
    for (size_t stage = 0; stage < stages; stage++) {
      if (fetching) fetch_strip(sweep, ahead, stage, stages);
      if (stage < sweep->step_count) {
        job->loops->map(&sweep->steps[stage], first + at, count);
      } else {
        const size_t j = stage - sweep->step_count;
        job->loops->accumulate(sweep->reduction, sweep->first_result + j, first + at, count,
                               at < GN_HOST_ROW, &lanes[j][at % GN_HOST_ROW]);
      }
    }
  }
}

static void visit_block(const Job* job, size_t block) {
  const GnSweep* sweep = job->sweep;
  const size_t results = sweep->reduction ? sweep->result_count : 0;
  const size_t stride = job->blocks * GN_HOST_TILE;
  const size_t start = block * GN_HOST_TILE;
  const size_t next_start = job->backwards ? start - GN_HOST_TILE : start + GN_HOST_TILE;
  const size_t threads = gn_busy_threads(gn_divide_up(sweep->length - start, GN_LANES));
  _Alignas(64) GnReal lanes[GN_RESULTS_PER_SWEEP][GN_HOST_ROW];
  _Alignas(64) GnReal partials[GN_RESULTS_PER_SWEEP][GN_DEFAULT_THREADS];
  for (size_t first = start; first < sweep->length; first += stride) {
    visit_tile(job, first, first + stride < sweep->length ? first + stride : next_start, lanes);
    for (size_t j = 0; j < results; j++)
      job->loops->join_lanes(sweep->reduction->op, lanes[j],
                             gn_min_size(GN_HOST_ROW, sweep->length - first), first == start,
                             partials[j], threads);
  }
  for (size_t j = 0; j < results; j++)
    job->partials[j][block] = job->loops->join(sweep->reduction->op, partials[j], threads);
}

static void visit_share(const Job* job, size_t member, size_t team) {
  const size_t first = job->blocks * member / team;
  const size_t count = job->blocks * (member + 1) / team - first;
  for (size_t k = 0; k < count; k++) visit_block(job, first + (job->backwards ? count - 1 - k : k));
}

static void visit_blocks(const Job* job) {
  // Even a team of one would cost more than a short vector.
  const size_t wanted = job->blocks / TILES_PER_THREAD;
  const int team = wanted < 2 ? 1 : (int)gn_min_size(wanted, (size_t)omp_get_max_threads());
  if (team == 1) {
    visit_share(job, 0, 1);
    return;
  }
#pragma omp parallel num_threads(team)
  visit_share(job, (size_t)omp_get_thread_num(), (size_t)omp_get_num_threads());
}

void gn_sweep(const GnSweep* sweep, GnReal* results) {
  // Each sweep starts where the last one ended, on data that is still in the cache. The order of
  // blocks has no effect on any result.
  static _Thread_local bool backwards;
  backwards = !backwards;

  GnReal partials[GN_RESULTS_PER_SWEEP][GN_MAX_VIRTUAL_BLOCKS];
  const size_t blocks = sweep->reduction ? gn_virtual_blocks(sweep->length, GN_DEFAULT_THREADS)
                                         : gn_divide_up(sweep->length, GN_HOST_TILE);
  const Job job = {sweep, gn_host_loops(), blocks, backwards, partials};
  visit_blocks(&job);
  for (size_t j = 0; sweep->reduction && j < sweep->result_count; j++)
    results[sweep->first_result + j] = job.loops->join(sweep->reduction->op, partials[j], blocks);
}
