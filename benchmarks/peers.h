// Contenders that are not vectors: the limits of the machine, and NVIDIA's libraries.
#pragma once

#include "cases.h"

typedef struct {
  size_t length;
  const Real *x, *y;  // the first two inputs
  Real* z;            // the first output
  Real* result;
} Arrays;

typedef struct {
  const char* name;
  // The case whose result it gives. NULL for a limit, which races in every case with `passes` of
  // its own, and has no result to check.
  const char* case_name;
  size_t passes;
  bool (*run)(const Arrays* arrays);  // false if it failed
} Peer;

// Those of the processor under test that can run here. *count learns how many.
const Peer* list_peers(const Options* options, size_t* count);
