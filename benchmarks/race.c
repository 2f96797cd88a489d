#include "race.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static unsigned longest_wait;  // in seconds, or 0 for no limit

double now(void) {
  struct timespec time;
  (void)clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static int by_value(const void* left, const void* right) {
  const double a = *(const double*)left;
  const double b = *(const double*)right;
  return (a > b) - (a < b);
}

void limit_wait_for_samples(unsigned seconds) {
  longest_wait = seconds;
  alarm(longest_wait);
}

static double take_sample(Trial* trial, size_t repeats) {
  if (trial->fault) return (double)NAN;
  const double seconds = trial->sample(trial->state, repeats);
  alarm(longest_wait);
  if (isnan(seconds)) trial->fault = "failed";
  return seconds;
}

static size_t warm_up(Trial* trial, double sample_seconds) {
  if (!trial->warms_itself) (void)take_sample(trial, 1);  // loads kernels and touches pages
  size_t repeats = 1;
  while (sample_seconds > 0 && take_sample(trial, repeats) < sample_seconds / 2) repeats *= 2;
  return repeats;
}

void race(Trial* trials, size_t count, Pace pace) {
  size_t repeats[MAX_TRIALS];
  double seconds[MAX_TRIALS][MAX_ROUNDS];
  for (size_t t = 0; t < count; t++) repeats[t] = warm_up(&trials[t], pace.sample_seconds);
  for (size_t round = 0; round < pace.rounds; round++) {
    for (size_t turn = 0; turn < count; turn++) {
      const size_t t = round % 2 == 0 ? turn : count - 1 - turn;  // so none has one predecessor
      seconds[t][round] = take_sample(&trials[t], repeats[t]) / (double)repeats[t];
    }
  }
  for (size_t t = 0; t < count; t++) {
    if (trials[t].fault) continue;
    const size_t last = pace.rounds - 1;
    qsort(seconds[t], pace.rounds, sizeof(double), by_value);
    trials[t].low = seconds[t][last / 4];
    trials[t].median = (seconds[t][last / 2] + seconds[t][last - last / 2]) / 2;
    trials[t].high = seconds[t][last - last / 4];
  }
}
