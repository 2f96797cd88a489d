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
  double (*sample)(void* state, size_t repeats);
  void* state;
  bool is_wrong;  // so its time is not reported

  // Seconds for the work once: the median and the quartiles.
  double median, low, high;
} Trial;

double now(void);

// Warms each up, and then gives each one sample in every round, so that a slow spell of the machine
// falls on all alike.
void race(Trial* trials, size_t count, Pace pace);
