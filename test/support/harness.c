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
static const char* running = "start-up";
static char row[256];
static char reports[4096];
static uint64_t seed = 1;
static _Thread_local uint64_t draws;

void register_test(const char* file, const char* name, void (*test)(void)) {
  CHECK(test_count < MAX_TESTS);
  tests[test_count++] = (Test){file, name, test};
}

void fail(const char* file, int line, const char* format, ...) {
  printf("FAILED %s\n  %s:%d: ", running, file, line);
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

static void record_report(int line, const char* function, const char* file, const char* message,
                          SUNErrCode code, void* data, SUNContext context) {
  (void)line, (void)file, (void)code, (void)data, (void)context;
  const size_t used = strlen(reports);
  (void)snprintf(reports + used, sizeof reports - used, "%s: %s\n", function,
                 message ? message : "");
}

bool take_reports(void) {
  const bool any = reports[0] != '\0';
  reports[0] = '\0';
  (void)SUNContext_GetLastError(sunctx);
  return any;
}

void check_report(const char* file, int line, const char* text) {
  if (!strstr(reports, text)) fail(file, line, "expected a report with \"%s\"", text);
  if (SUNContext_PeekLastError(sunctx) == SUN_SUCCESS)
    fail(file, line, "the context's last error was not set");
  take_reports();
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
  CHECK_OK(SUNContext_Create(SUN_COMM_NULL, &sunctx));
  CHECK_OK(SUNContext_ClearErrHandlers(sunctx));
  CHECK_OK(SUNContext_PushErrHandler(sunctx, record_report, NULL));

  test->run();

  if (reports[0] != '\0') FAIL("unexpected error reports");
#ifdef GNOMON_EMULATED
  CHECK(emulator_state()->live_allocations == 0);
  emulator_reset();
#endif
  if (on_gpu()) CHECK_OK(cudaGetLastError());
  CHECK_OK(Gnomon_SetBackend(GNOMON_BACKEND_UNSET));
  CHECK_OK(SUNContext_Free(&sunctx));
  printf("ok %s\n", test->name);
  (void)fflush(stdout);
}

static bool is_in_suite(const Test* test, const char* suite) {
  const char* name = strrchr(test->file, '/') + 1;
  return strncmp(name, suite, strlen(suite)) == 0 && name[strlen(suite)] == '.';
}

int main(int argc, char** argv) {
  if (argc < 2 || argc > 3) FAIL("usage: %s SUITE [TEST]", argv[0]);
  const char* seed_text = getenv("GNOMON_TEST_SEED");
  if (seed_text) seed = strtoull(seed_text, NULL, 10);

  int devices = 0;
  if (on_gpu() && (cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0)) {
    printf("skipped: no CUDA device\n");
    return EXIT_SKIPPED;
  }

  size_t passed = 0;
  for (size_t i = 0; i < test_count; i++) {
    if (!is_in_suite(&tests[i], argv[1]) || (argc == 3 && strcmp(tests[i].name, argv[2]) != 0))
      continue;
    run(&tests[i]);
    passed++;
  }
  if (passed == 0) FAIL("no test matches");
  return EXIT_SUCCESS;
}
