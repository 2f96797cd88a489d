#include "support/check.h"

#include <string.h>

bool same_bits(Real a, Real b) {
  return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

static bool holds(long double left, Relation relation, long double right) {
  switch (relation) {
  case IS_EQ: return left == right;
  case IS_NE: return left != right;
  case IS_LT: return left < right;
  case IS_LE: return left <= right;
  case IS_GT: return left > right;
  case IS_GE: return left >= right;
  case IS_SAME_BITS: return same_bits((Real)left, (Real)right);
  }
  return false;
}

void check_numbers(const char* file, int line, const char* text, long double left,
                   Relation relation, long double right) {
  if (!holds(left, relation, right))
    fail(file, line, "expected %s, but the values are %.20Lg and %.20Lg", text, left, right);
}

void check_text(const char* file, int line, const char* actual, const char* expected) {
  if (strcmp(actual, expected) != 0)
    fail(file, line, "expected \"%s\", but the text is \"%s\"", expected, actual);
}
