#define _GNU_SOURCE  // for fopencookie
#include "support/harness.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#ifdef GNOMON_EMULATED
#include <emulator.h>
#endif

enum { MAX_TESTS = 512, EXIT_SKIPPED = 77 };

typedef struct {
  const char *file, *name;
  void (*run)(void);
} Test;

SUNContext sunctx;
static Test tests[MAX_TESTS];
static size_t test_count;
static const char* suite_name = "no suite";
static const char* running = "start-up";
static char row[256];
static char reports[16384];
static uint64_t seed = 1;
static _Thread_local uint64_t draws;

void register_test(const char* file, const char* name, void (*test)(void)) {
  CHECK_LT(test_count, MAX_TESTS);
  tests[test_count++] = (Test){file, name, test};
}

void fail(const char* file, int line, const char* format, ...) {
  printf("FAILED %s.%s\n  %s:%d: ", suite_name, running, file, line);
  va_list arguments;
  va_start(arguments, format);
  vprintf(format, arguments);
  va_end(arguments);
  printf("\n  seed %llu; %s\n%s", (unsigned long long)seed, row, reports);
  (void)fflush(stdout);
  _Exit(EXIT_FAILURE);  // the test's vectors would be reported as leaks
}

void describe_case(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(row, sizeof row, format, arguments);
  va_end(arguments);
}

static void record(const char* text, size_t bytes) {
  const size_t used = strlen(reports);
  (void)snprintf(reports + used, sizeof reports - used, "%.*s", (int)bytes, text);
}

static ssize_t record_printed(void* cookie, const char* text, size_t bytes) {
  (void)cookie;
  record(text, bytes);
  return (ssize_t)bytes;
}

#if GNOMON_SUNDIALS_HAS_HANDLERS
static void record_report(int line, const char* function, const char* file, const char* message,
                          SUNErrCode code, void* data, SUNContext context) {
  (void)line, (void)file, (void)code, (void)data, (void)context;
  const char* parts[] = {function, ": ", message ? message : "", "\n"};
  for (size_t k = 0; k < COUNT_OF(parts); k++) record(parts[k], strlen(parts[k]));
}
#endif

SUNContext new_context(void) {
  SUNContext context = NULL;
#if GNOMON_SUNDIALS_HAS_HANDLERS
  CHECK_OK(SUNContext_Create(SUN_COMM_NULL, &context));
  CHECK_OK(SUNContext_ClearErrHandlers(context));
  CHECK_OK(SUNContext_PushErrHandler(context, record_report, NULL));
#else
  CHECK_OK(SUNContext_Create(NULL, &context));
#endif
  return context;
}

bool take_reports(void) {
  const bool any = reports[0] != '\0';
  reports[0] = '\0';
#if GNOMON_SUNDIALS_HAS_HANDLERS
  (void)SUNContext_GetLastError(sunctx);
#endif
  return any;
}

static void check_recorded(const char* file, int line, const char* text, bool printed) {
  if (!strstr(reports, text)) fail(file, line, "expected a report with \"%s\"", text);
  if (printed != (strstr(reports, "[ERROR][gnomon]") != NULL))
    fail(file, line, "the report %s to standard error", printed ? "did not go" : "went");
  take_reports();
}

void check_report(const char* file, int line, const char* text) {
#if GNOMON_SUNDIALS_HAS_HANDLERS
  if (SUNContext_PeekLastError(sunctx) == SUN_SUCCESS)
    fail(file, line, "expected \"%s\", but the context's last error is not set", text);
#endif
  check_recorded(file, line, text, !GNOMON_SUNDIALS_HAS_HANDLERS);
}

void check_printed(const char* file, int line, const char* text) {
  check_recorded(file, line, text, true);
}

void check_warning(const char* file, int line, const char* text) {
#if GNOMON_SUNDIALS_HAS_HANDLERS
  CHECK_OK(SUNContext_PeekLastError(sunctx));
#endif
  CHECK(strstr(reports, "[WARNING][gnomon]"));
  check_recorded(file, line, text, false);
}

bool on_gpu(void) {
  const char* backend = getenv("GNOMON_BACKEND");
  return !backend || strcmp(backend, "host") != 0;
}

// Xorshift-multiply rounds over a counter.
uint64_t random_bits(void) {
  uint64_t bits = ++draws + (seed << 32);
  for (int round = 0; round < 3; round++) bits = (bits ^ (bits >> 32)) * 0xd6e8feb86659fd93U;
  return bits ^ (bits >> 32);
}

static void run(const Test* test) {
  running = test->name;
  row[0] = '\0';
  draws = 0;
  sunctx = new_context();

  test->run();

  if (reports[0] != '\0') FAIL("unexpected error reports");
#ifdef GNOMON_EMULATED
  CHECK_EQ(emulator_state()->live_allocations, 0);
  CHECK_EQ(emulator_ranges()->open, 0);
  emulator_reset();
#endif
  if (on_gpu()) CHECK_OK(cudaGetLastError());
  CHECK_OK(Gnomon_SetBackend(GNOMON_BACKEND_UNSET));
  CHECK_OK(SUNContext_Free(&sunctx));
  printf("ok %s.%s\n", suite_name, test->name);
  (void)fflush(stdout);
}

static bool is_in_suite(const Test* test, const char* suite) {
  const char* name = strrchr(test->file, '/') + 1;
  return strncmp(name, suite, strlen(suite)) == 0 && name[strlen(suite)] == '.';
}

int main(int argc, char** argv) {
  if (argc < 2 || argc > 3) FAIL("usage: %s SUITE [TEST]", argv[0]);
  suite_name = argv[1];
  const char* seed_text = getenv("GNOMON_TEST_SEED");
  if (seed_text) seed = strtoull(seed_text, NULL, 10);

  int devices = 0;
  if (on_gpu() && (cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0)) {
    printf("skipped: no CUDA device\n");
    return EXIT_SKIPPED;
  }

  // Only the stream is replaced, so sanitizers still reach the real standard error.
  FILE* original = stderr;
  stderr = fopencookie(NULL, "w", (cookie_io_functions_t){.write = record_printed});
  CHECK(stderr);
  CHECK_EQ(setvbuf(stderr, NULL, _IONBF, 0), 0);

  size_t passed = 0;
  for (size_t i = 0; i < test_count; i++) {
    if (!is_in_suite(&tests[i], argv[1]) || (argc == 3 && strcmp(tests[i].name, argv[2]) != 0))
      continue;
    run(&tests[i]);
    passed++;
  }
  if (passed == 0) FAIL("no test matches");
  CHECK_OK(fclose(stderr));
  stderr = original;
  return EXIT_SUCCESS;
}
