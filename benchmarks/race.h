// Timing contenders side by side.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { MAX_TRIALS = 48, MAX_ROUNDS = 101 };

typedef struct {
  size_t rounds;
  double sample_seconds;  // a sample repeats its work until it is about this long
} Pace;

typedef struct {
  const char* contender;
  double bytes;  // the least that the work must move, or 0
  // Does the work `repeats` times, and returns the seconds that took, without any preparation.
  // NAN means that it failed, and ends its part in the race.
  double (*sample)(void* state, size_t repeats);
  void* state;
  bool warms_itself;  // in every sample, so it needs no warm-up
  const char* fault;  // why it has no time: "wrong" or "failed"; or NULL

  // Seconds for the work once: the median and the quartiles.
  double median, low, high;
} Trial;

double now(void);

// From now on, SIGALRM ends the program if this long passes in which no sample ends.
void limit_wait_for_samples(unsigned seconds);

// Warms each up, and then gives each one sample in every round, so that a slow spell of the machine
// falls on all alike.
void race(Trial* trials, size_t count, Pace pace);
