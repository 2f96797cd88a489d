// What each operation should give, worked out in long double from its definition. It shares no
// code with the library.
#pragma once

#include "support/calls.h"

// An exact value, and how far the roundings that the operation is allowed can move it.
typedef struct {
  long double value, slack;
} Expected;

// Updates the vectors in `pool` and fills `results`. `depth` is the most additions that lie between
// any one term of a sum and its total.
void predict(const Call* call, Expected* const* pool, size_t length, size_t depth,
             Expected* results);

// A NaN agrees only with a NaN.
bool agrees(Real actual, Expected expected);
