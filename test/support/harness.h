// The test runner. A test is a function named as a sentence, and a suite is the tests of one file:
//
//   gnomon_tests SUITE [TEST]
//
// GNOMON_BACKEND picks the backend, and GNOMON_TEST_SEED the random data. Each test gets a fresh
// SUNContext, and fails if it leaves behind an error report that it did not expect.
// GNOMON_TEST_SECONDS limits the time of each test.
#pragma once

#include <nvector/nvector_cuda.h>
#include <stdbool.h>
#include <stdint.h>

#include "support/check.h"

#ifdef __cplusplus
extern "C" {
#endif

extern SUNContext sunctx;

SUNContext new_context(void);

void register_test(const char* file, const char* name, void (*test)(void));

#define TEST(name)                                                 \
  static void name(void);                                          \
  __attribute__((constructor)) static void register_##name(void) { \
    register_test(__FILE__, #name, name);                          \
  }                                                                \
  static void name(void)

// Says which row of a table is running, for the message of a failure.
__attribute__((format(printf, 1, 2))) void describe_case(const char* format, ...);

// Checks that an error has reached the context's handlers (in SUNDIALS 6, standard error) and that
// the reports, as lines of "function: message", contain `text`. Then forgets them.
void check_report(const char* file, int line, const char* text);
#define CHECK_REPORT(text) check_report(__FILE__, __LINE__, text)

// The same for an error inside one of SUNDIALS's solvers, which clear the last error.
void check_solver_report(const char* file, int line, const char* text);
#define CHECK_SOLVER_REPORT(text) check_solver_report(__FILE__, __LINE__, text)

// The same for an error with no context to go to, which must reach standard error.
void check_printed(const char* file, int line, const char* text);
#define CHECK_PRINTED(text) check_printed(__FILE__, __LINE__, text)

// The same for a warning, which must reach standard error and set no last error.
void check_warning(const char* file, int line, const char* text);
#define CHECK_WARNING(text) check_warning(__FILE__, __LINE__, text)

// Whether there were reports; forgets them.
bool take_reports(void);

// Whether this run's vectors use the CUDA backend.
bool on_gpu(void);

// The same sequence at the start of every test.
uint64_t random_bits(void);
static inline size_t random_below(size_t limit) { return (size_t)(random_bits() % limit); }

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#ifdef __cplusplus
}
#endif
