// Shares a loop's tiles among threads, and combines their results. All loops split the tiles in the
// same way, so that each thread finds in its own cache what it wrote in the previous one.
#include "nvector/cuda/host/parallel_loop.h"

#include <pthread.h>

#include "nvector/cuda/host/threads.h"
#include "nvector/cuda/host/tile.h"

typedef struct {
  const GnParallelLoop* loop;
  const GnHostLoops* inner_loops;
  bool follows_tree;  // it has a reduction that is not binned
  size_t blocks;      // the tree's virtual blocks if it follows the tree, or else the tiles
  bool backwards;
  size_t first_result;
  GnHostWorkspace* workspace;  // its partials have a row for each result, from the first
  GnTotal* totals;
  pthread_mutex_t* totals_lock;
} Job;

static bool is_long(size_t length) { return length >= GN_HOST_LONG_BYTES / sizeof(GnReal); }

static void reduce_block(const Job* job, const GnTileTask* task, size_t block) {
  const GnGroup* group = task->group;
  const GnParallelLoop* loop = job->loop;
  const size_t stride = job->blocks * GN_HOST_TILE;
  const size_t start = block * GN_HOST_TILE;
  const size_t threads = gn_active_threads(gn_divide_up(loop->length - start, GN_PACK_ITEMS));
  GnTileResult* results = task->scratch->results;
  GnReal(*partials)[GN_DEFAULT_THREADS] = task->scratch->partials;
  for (size_t first = start; first < loop->length; first += stride) {
    gn_run_tile(task, first);
    for (size_t j = 0; j < group->result_count; j++)
      job->inner_loops->join_items(gn_combiner(loop->reduction->op), results[j].items,
                                   gn_min_size(GN_HOST_ROW, loop->length - first), first == start,
                                   partials[j], threads);
  }
  for (size_t j = 0; j < group->result_count; j++)
    job->workspace->partials[group->first_result - job->first_result + j][block] =
        job->inner_loops->join_threads(gn_combiner(loop->reduction->op), partials[j], threads);
}

// For steps alone, or with binned sums.
static void run_tiles(const Job* job, const GnTileTask* task, size_t first_tile, size_t tiles) {
  const GnGroup* group = task->group;
  const size_t results = job->workspace ? group->result_count : 0;
  GnBins bins[GN_RESULTS_PER_LOOP];
  memset(bins, 0, results * sizeof *bins);
  for (size_t tile = first_tile; tile < first_tile + tiles; tile++) {
    for (size_t j = 0; j < results; j++)
      task->scratch->results[j].accumulator = (GnBinAccumulator){0};
    gn_run_tile(task, tile * GN_HOST_TILE);
    for (size_t j = 0; j < results; j++) {
      const GnBins of_tile = gn_bins_of(&task->scratch->results[j].accumulator);
      bins[j] = gn_merge_bins(&bins[j], &of_tile);
    }
  }
  for (size_t j = 0; j < results; j++) {
    GnBins* total = &job->totals[group->first_result + j].bins;
    pthread_mutex_lock(job->totals_lock);
    *total = gn_merge_bins(total, &bins[j]);
    pthread_mutex_unlock(job->totals_lock);
  }
}

static void run_chunk(const Job* job, GnThreadScratch* scratch, const GnGroup* group, size_t first,
                      size_t count) {
  const GnParallelLoop* loop = job->loop;
  const size_t strip = is_long(loop->length) ? GN_HOST_STRIP_BYTES / sizeof(GnReal) : GN_HOST_ROW;
  const GnTileTask task = {loop, job->inner_loops, group, strip, scratch};
  if (job->follows_tree) {
    for (size_t block = first; block < first + count; block++) reduce_block(job, &task, block);
  } else if (!loop->reduction && group->step_count == 1) {  // a single step has no use for strips
    const size_t at = first * GN_HOST_TILE;
    const GnStep* step = group->steps;
    const bool nontemporal =
        loop->passes * loop->length * sizeof(GnReal) >= GN_HOST_NONTEMPORAL_BYTES &&
        step->z != step->x && step->z != step->y;
    (nontemporal ? job->inner_loops->map_nontemporal : job->inner_loops->map)(
        step, at, gn_min_size(count * GN_HOST_TILE, loop->length - at));
  } else {
    run_tiles(job, &task, first, count);
  }
}

static void run_share(const Job* job, GnThreadScratch* scratch, size_t first, size_t count) {
  const size_t chunks = gn_divide_up(count, GN_HOST_CHUNK_TILES);
  for (size_t g = 0; g < job->loop->group_count; g++) {
    for (size_t k = 0; k < chunks; k++) {
      const size_t skipped = (job->backwards ? chunks - 1 - k : k) * GN_HOST_CHUNK_TILES;
      run_chunk(job, scratch, &job->loop->groups[g], first + skipped,
                gn_min_size(GN_HOST_CHUNK_TILES, count - skipped));
    }
  }
}

static int team_size_for(const Job* job) {
  if (gn_is_short(job->loop->length)) return 1;
  return (int)gn_min_size(job->blocks / GN_HOST_TILES_PER_THREAD, (size_t)gn_host_threads());
}

// Not inlined, so that the calling thread's stack never holds this scratch.
__attribute__((noinline)) static void run_share_on_own_stack(const Job* job, size_t first,
                                                             size_t count) {
  GnThreadScratch scratch;
  run_share(job, &scratch, first, count);
}

static void run_blocks(const Job* job) {
  GnThreadScratch* callers_scratch = job->workspace ? &job->workspace->scratch : NULL;
  const int team = team_size_for(job);
  if (team == 1) {  // even a team of one would cost more than a short vector
    run_share(job, callers_scratch, 0, job->blocks);
    return;
  }
  // The runtime may grant fewer threads than asked for. One thread then takes several shares.
  const pthread_t caller = pthread_self();
  const size_t shares = (size_t)team;
#pragma omp parallel for schedule(static) num_threads(team)
  for (size_t share = 0; share < shares; share++) {
    const size_t first = job->blocks * share / shares;
    const size_t count = job->blocks * (share + 1) / shares - first;
    if (pthread_equal(pthread_self(), caller))
      run_share(job, callers_scratch, first, count);
    else
      run_share_on_own_stack(job, first, count);
  }
}

// Successive loops over long vectors alternate their direction, so that each starts on the data
// that the previous one left in the cache. The order of the blocks has no effect on any result.
static bool next_runs_backwards(size_t length) {
  static _Thread_local bool backwards;
  if (!is_long(length)) return false;
  backwards = !backwards;
  return backwards;
}

void gn_run_parallel_loop(const GnParallelLoop* loop, const GnFuture* future) {
  GnTotal* totals = loop->reduction ? future->totals : NULL;
  const bool follows_tree = loop->reduction && !loop->reduction->binned;
  const GnGroup* last = &loop->groups[loop->group_count - 1];
  const size_t end = last->first_result + last->result_count;
  pthread_mutex_t totals_lock = PTHREAD_MUTEX_INITIALIZER;
  const Job job = {.loop = loop,
                   .inner_loops = gn_host_loops(),
                   .follows_tree = follows_tree,
                   .blocks = follows_tree ? gn_virtual_blocks(loop->length, GN_DEFAULT_THREADS)
                                          : gn_divide_up(loop->length, GN_HOST_TILE),
                   .backwards = next_runs_backwards(loop->length),
                   .first_result = loop->groups->first_result,
                   .workspace = loop->reduction ? future->running : NULL,
                   .totals = totals,
                   .totals_lock = &totals_lock};

  if (!job.workspace || !totals) {
    run_blocks(&job);
    return;
  }
  for (size_t j = job.first_result; j < end && !follows_tree; j++) totals[j].bins = (GnBins){0};
  run_blocks(&job);
  for (size_t j = job.first_result; j < end && follows_tree; j++) {
    const GnReal* row = job.workspace->partials[j - job.first_result];
    totals[j].value = job.blocks == 1 ? row[0]
                                      : job.inner_loops->join_blocks(
                                            gn_combiner(loop->reduction->op), row, job.blocks);
  }
}
