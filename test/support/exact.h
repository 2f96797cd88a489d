// Exact sums of reals, in fixed point that spans their whole range. It shares no code with the
// library.
#pragma once

#include "support/harness.h"

enum { EXACT_DIGITS = 140 };

// Zeroed, it is 0. Digits of 16 bits, least first, whose carries are put off.
typedef struct {
  int64_t digit[EXACT_DIGITS];
} Exact;

// The term must be finite.
void add_exactly(Exact* sum, Real term);

// To the precision of a long double.
long double magnitude_of(Exact sum);
