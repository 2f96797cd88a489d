// Assertions. The first that fails ends the test, and a failed comparison prints both
// values.
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <sundials/sundials_types.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef sunrealtype Real;

__attribute__((noreturn, format(printf, 3, 4))) void fail(const char* file, int line,
                                                          const char* format, ...);
#define FAIL(...) fail(__FILE__, __LINE__, __VA_ARGS__)
#define CHECK(condition) ((condition) ? (void)0 : FAIL("expected %s", #condition))

typedef enum { IS_EQ, IS_NE, IS_LT, IS_LE, IS_GT, IS_GE, IS_SAME_BITS } Relation;

// A long double holds every 64-bit integer and every Real exactly.
void check_numbers(const char* file, int line, const char* text, long double left,
                   Relation relation, long double right);
#define CHECK_NUMBERS(text, left, relation, right) \
  check_numbers(__FILE__, __LINE__, text, (long double)(left), relation, (long double)(right))

#define CHECK_EQ(left, right) CHECK_NUMBERS(#left " == " #right, left, IS_EQ, right)
#define CHECK_NE(left, right) CHECK_NUMBERS(#left " != " #right, left, IS_NE, right)
#define CHECK_LT(left, right) CHECK_NUMBERS(#left " < " #right, left, IS_LT, right)
#define CHECK_LE(left, right) CHECK_NUMBERS(#left " <= " #right, left, IS_LE, right)
#define CHECK_GT(left, right) CHECK_NUMBERS(#left " > " #right, left, IS_GT, right)
#define CHECK_GE(left, right) CHECK_NUMBERS(#left " >= " #right, left, IS_GE, right)
#define CHECK_OK(call) CHECK_NUMBERS(#call " == 0", call, IS_EQ, 0)

// The sign of a zero counts, and any NaN equals any other.
bool same_bits(Real a, Real b);
#define CHECK_BITS(left, right) \
  CHECK_NUMBERS(#left " with the bits of " #right, left, IS_SAME_BITS, right)
#define CHECK_NAN(value) CHECK_NUMBERS(#value " to be NaN", value, IS_SAME_BITS, NAN)

// For pointers, to data or to functions.
#define CHECK_SAME(left, right) \
  CHECK_NUMBERS(#left " == " #right, (uintptr_t)(left), IS_EQ, (uintptr_t)(right))
#define CHECK_DIFFERENT(left, right) \
  CHECK_NUMBERS(#left " != " #right, (uintptr_t)(left), IS_NE, (uintptr_t)(right))

void check_text(const char* file, int line, const char* actual, const char* expected);
#define CHECK_TEXT(actual, expected) check_text(__FILE__, __LINE__, actual, expected)

#ifdef __cplusplus
}
#endif
