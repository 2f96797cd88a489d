// Shares the tiles among threads. Runs and reductions split them alike, so that a thread finds the
// data that it wrote last in its own cache.
#include "host/executor.h"

#include <omp.h>

#include "host/loops.h"

enum {
  // Starting a team costs about a microsecond, which is the time of a few tiles.
  TILES_PER_THREAD = 4,
  // Results computed in one sweep, while the common vector's tiles are in the cache. Their partials
  // are on the stack, 8 KB each.
  RESULTS_PER_SWEEP = 8
};

static int team_size(size_t tiles) {
  if (tiles < 2 * (size_t)TILES_PER_THREAD) return 1;
  return (int)gn_min_size(tiles / TILES_PER_THREAD, (size_t)omp_get_max_threads());
}

// Calls work(job, i) for all i < count. Even a team of one would cost more than a short vector.
GN_INLINE void for_each(size_t count, void (*work)(const void*, size_t), const void* job) {
  const int team = team_size(count);
  if (team == 1) {
    for (size_t i = 0; i < count; i++) work(job, i);
    return;
  }
#pragma omp parallel for schedule(static) num_threads(team)
  for (size_t i = 0; i < count; i++) work(job, i);
}

typedef struct {
  const GnHostLoops* loops;
  const GnRun* run;
} RunJob;

// All steps on one tile, which stays in the cache from each to the next.
static void run_tile(const void* argument, size_t tile) {
  const RunJob* job = argument;
  const size_t first = tile * GN_HOST_TILE;
  const size_t count = gn_min_size(GN_HOST_TILE, job->run->length - first);
  for (size_t k = 0; k < job->run->count; k++) job->loops->map(&job->run->steps[k], first, count);
}

void gn_host_run(const GnRun* run) {
  const RunJob job = {gn_host_loops(), run};
  for_each(gn_divide_up(run->length, GN_HOST_TILE), run_tile, &job);
}

typedef struct {
  const GnHostLoops* loops;
  const GnReduction* reduction;
  size_t first, count;  // of the results
  GnReal (*partials)[GN_MAX_VIRTUAL_BLOCKS];
} SweepJob;

static void reduce_block(const void* argument, size_t block) {
  const SweepJob* job = argument;
  for (size_t j = 0; j < job->count; j++)
    job->partials[j][block] = job->loops->reduce_block(job->reduction, job->first + j, block);
}

void gn_host_reduce(const GnReduction* reduction, GnReal* results) {
  const size_t blocks = gn_virtual_blocks(reduction->length, GN_DEFAULT_THREADS);
  GnReal partials[RESULTS_PER_SWEEP][GN_MAX_VIRTUAL_BLOCKS];
  SweepJob job = {.loops = gn_host_loops(), .reduction = reduction, .partials = partials};
  for (; job.first < reduction->count; job.first += job.count) {
    job.count = gn_min_size(RESULTS_PER_SWEEP, reduction->count - job.first);
    for_each(blocks, reduce_block, &job);
    for (size_t j = 0; j < job.count; j++)
      results[job.first + j] = job.loops->join_blocks(reduction->op, partials[j], blocks);
  }
}
