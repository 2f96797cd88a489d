#include "support/exact.h"

#include <math.h>

enum { DIGIT_BITS = 16, BASE = 1 << DIGIT_BITS, LEAST_EXPONENT = -1088 };

void add_exactly(Exact* sum, Real term) {
  CHECK(isfinite(term));
  long double rest = (long double)term;
  while (rest != 0) {
    const int place = (ilogbl(rest) - LEAST_EXPONENT) / DIGIT_BITS;
    const long double digit = truncl(scalbnl(rest, -LEAST_EXPONENT - place * DIGIT_BITS));
    sum->digit[place] += (int64_t)digit;
    rest -= scalbnl(digit, LEAST_EXPONENT + place * DIGIT_BITS);
  }
}

long double magnitude_of(Exact sum) {
  // With every digit within half the base of 0, none can cancel much of a higher one.
  long double total = 0;
  for (int place = 0; place + 1 < EXACT_DIGITS; place++) {
    const int64_t carry = llroundl((long double)sum.digit[place] / BASE);
    sum.digit[place + 1] += carry;
    total += scalbnl((long double)(sum.digit[place] - carry * BASE),
                     LEAST_EXPONENT + place * DIGIT_BITS);
  }
  return fabsl(total);
}
