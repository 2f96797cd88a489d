// The operations that are timed.
#pragma once

#include "contenders.h"

// Vectors in a many-vector form, and the most that a case reads and writes.
enum { MANY = 8, MAX_INPUTS = 2 * MANY + 1, MAX_OUTPUTS = 20, MAX_RESULTS = 10 };

// Sequences are not timed on longer vectors: there, fusion gains just what it saves in traffic.
enum { LONGEST_SEQUENCE = 10000000 };

typedef struct {
  N_Vector x[MAX_INPUTS], z[MAX_OUTPUTS];
  Real results[MAX_RESULTS];
} Operands;

// No case changes its inputs, so all can share them.
typedef struct {
  const char *name, *meaning;
  unsigned exercises;
  size_t inputs, outputs, results;
  size_t passes;  // the fewest whole vectors that it must read and write
  void (*run)(Operands* o);
} Case;

extern const Case cases[];
extern const size_t case_count;

// The first coefficient of every case that has one.
#define COEFFICIENT SUN_RCONST(0.75)
