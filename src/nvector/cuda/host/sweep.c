// Shares a sweep's tiles among threads, and joins what they find. All sweeps split the tiles alike,
// so that a thread finds what it wrote last in its own cache.
#include "nvector/cuda/host/sweep.h"

#include <omp.h>
#include <pthread.h>

#include "nvector/cuda/host/tile.h"

typedef struct {
  const GnSweep* sweep;
  const GnHostLoops* loops;
  bool follows_tree;  // it has a reduction that is not binned
  size_t blocks;      // that the tiles are dealt to: the tree's virtual blocks, or else one each
  size_t arrays;      // of all parts
  bool backwards;
  size_t first_result;
  GnReal (*partials)[GN_MAX_VIRTUAL_BLOCKS];  // a row for each result, from the first
  GnTotal* totals;
  pthread_mutex_t* totals_lock;
} Job;

static bool is_long(size_t length) { return length >= GN_HOST_STREAMING_BYTES / sizeof(GnReal); }

static void reduce_block(const Job* job, const GnVisit* visit, size_t block) {
  const GnPart* part = visit->part;
  const GnSweep* sweep = job->sweep;
  const size_t stride = job->blocks * GN_HOST_TILE;
  const size_t start = block * GN_HOST_TILE;
  const size_t threads = gn_busy_threads(gn_divide_up(sweep->length - start, GN_LANES));
  GnRunning running[GN_RESULTS_PER_SWEEP];
  _Alignas(64) GnReal partials[GN_RESULTS_PER_SWEEP][GN_DEFAULT_THREADS];
  for (size_t first = start; first < sweep->length; first += stride) {
    const size_t next = first + stride < sweep->length ? first + stride : start + GN_HOST_TILE;
    gn_visit_tile(visit, first, next, running);
    for (size_t j = 0; j < part->result_count; j++)
      job->loops->join_lanes(gn_combiner(sweep->reduction->op), running[j].lanes,
                             gn_min_size(GN_HOST_ROW, sweep->length - first), first == start,
                             partials[j], threads);
  }
  for (size_t j = 0; j < part->result_count; j++)
    job->partials[part->first_result - job->first_result + j][block] =
        job->loops->join_threads(gn_combiner(sweep->reduction->op), partials[j], threads);
}

// For steps alone, or with binned sums.
static void visit_tiles(const Job* job, const GnVisit* visit, size_t first_tile, size_t tiles) {
  const GnPart* part = visit->part;
  GnRunning running[GN_RESULTS_PER_SWEEP];
  GnBins bins[GN_RESULTS_PER_SWEEP];
  memset(bins, 0, part->result_count * sizeof *bins);
  for (size_t tile = first_tile; tile < first_tile + tiles; tile++) {
    const size_t first = tile * GN_HOST_TILE;
    for (size_t j = 0; j < part->result_count; j++) running[j].tally = (GnTally){0};
    gn_visit_tile(visit, first, first + GN_HOST_TILE, running);
    for (size_t j = 0; j < part->result_count; j++) {
      const GnBins of_tile = gn_bins_of(&running[j].tally);
      bins[j] = gn_merge_bins(&bins[j], &of_tile);
    }
  }
  for (size_t j = 0; j < part->result_count; j++) {
    GnBins* total = &job->totals[part->first_result + j].bins;
    pthread_mutex_lock(job->totals_lock);
    *total = gn_merge_bins(total, &bins[j]);
    pthread_mutex_unlock(job->totals_lock);
  }
}

static void visit_stretch(const Job* job, const GnPart* part, size_t first, size_t count) {
  const GnSweep* sweep = job->sweep;
  const size_t bytes = job->arrays * sweep->length * sizeof(GnReal);
  const bool streamed = part->step_count + part->result_count > 1 ? is_long(sweep->length)
                                                                  : bytes >= GN_HOST_UNCACHED_BYTES;
  const GnVisit visit = {sweep, job->loops, part, streamed};
  if (job->follows_tree) {
    for (size_t block = first; block < first + count; block++) reduce_block(job, &visit, block);
  } else if (!sweep->reduction && part->step_count == 1) {  // which needs no strips
    const size_t at = first * GN_HOST_TILE;
    const GnStep* step = part->steps;
    const bool past_cache =
        bytes >= GN_HOST_PAST_CACHE_BYTES && step->z != step->x && step->z != step->y;
    (past_cache ? job->loops->map_past_cache : job->loops->map)(
        step, at, gn_min_size(count * GN_HOST_TILE, sweep->length - at));
  } else {
    visit_tiles(job, &visit, first, count);
  }
}

static void visit_share(const Job* job, size_t first, size_t count) {
  const size_t stretches = gn_divide_up(count, GN_HOST_STRETCH_TILES);
  for (size_t p = 0; p < job->sweep->part_count; p++) {
    for (size_t k = 0; k < stretches; k++) {
      const size_t skipped = (job->backwards ? stretches - 1 - k : k) * GN_HOST_STRETCH_TILES;
      visit_stretch(job, &job->sweep->parts[p], first + skipped,
                    gn_min_size(GN_HOST_STRETCH_TILES, count - skipped));
    }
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

// Each sweep of a long vector starts where the last one ended, on data that is still in the cache.
// The order of blocks has no effect on any result.
static bool turn_round(size_t length) {
  static _Thread_local bool backwards;
  if (!is_long(length)) return false;
  backwards = !backwards;
  return backwards;
}

void gn_sweep(const GnSweep* sweep, GnTotal* totals) {
  const bool follows_tree = sweep->reduction && !sweep->reduction->binned;
  const GnPart* last = &sweep->parts[sweep->part_count - 1];
  const size_t end = last->first_result + last->result_count;
  size_t arrays = 0;
  for (const GnPart* part = sweep->parts; part <= last; part++) arrays += part->array_count;
  GnReal partials[GN_RESULTS_PER_SWEEP][GN_MAX_VIRTUAL_BLOCKS];
  pthread_mutex_t totals_lock = PTHREAD_MUTEX_INITIALIZER;
  const Job job = {.sweep = sweep,
                   .loops = gn_host_loops(),
                   .follows_tree = follows_tree,
                   .blocks = follows_tree ? gn_virtual_blocks(sweep->length, GN_DEFAULT_THREADS)
                                          : gn_divide_up(sweep->length, GN_HOST_TILE),
                   .arrays = arrays,
                   .backwards = turn_round(sweep->length),
                   .first_result = sweep->parts->first_result,
                   .partials = partials,
                   .totals = totals,
                   .totals_lock = &totals_lock};

  for (size_t j = job.first_result; j < end && !follows_tree; j++) totals[j].bins = (GnBins){0};
  visit_blocks(&job);
  for (size_t j = job.first_result; j < end && follows_tree; j++) {
    const GnReal* row = partials[j - job.first_result];
    totals[j].value = job.blocks == 1 ? row[0]
                                      : job.loops->join_blocks(gn_combiner(sweep->reduction->op),
                                                               row, job.blocks);
  }
}
