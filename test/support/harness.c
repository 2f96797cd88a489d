#define _GNU_SOURCE  // for fopencookie
#include "support/harness.h"

#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef GNOMON_EMULATED
#include <emulator.h>
#endif

enum { MAX_TESTS = 512 };

// The first means that `fail` has said why. Sanitizers end with EXIT_FAILURE.
enum { EXIT_REPORTED = 3, EXIT_SKIPPED = 77 };

// Only the programs that run on several ranks have this.
int start_mpi(void) __attribute__((weak));

typedef struct {
  const char *file, *name;
  void (*run)(void);
} Test;

SUNContext sunctx;
static Test tests[MAX_TESTS];
static size_t test_count;
static size_t next_test = MAX_TESTS;  // once tests run, the first that has not begun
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
  for (size_t i = next_test; start_mpi && i < test_count; i++)
    printf("not run: %s.%s\n", suite_name, tests[i].name);
  (void)fflush(stdout);
  _Exit(EXIT_REPORTED);  // the test's vectors would be reported as leaks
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

void check_solver_report(const char* file, int line, const char* text) {
  check_recorded(file, line, text, !GNOMON_SUNDIALS_HAS_HANDLERS);
}

void check_report(const char* file, int line, const char* text) {
#if GNOMON_SUNDIALS_HAS_HANDLERS
  if (SUNContext_PeekLastError(sunctx) == SUN_SUCCESS)
    fail(file, line, "expected \"%s\", but the context's last error is not set", text);
#endif
  check_solver_report(file, line, text);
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

// `name` is NULL for the whole suite.
static void keep_tests_of(const char* suite, const char* name) {
  size_t kept = 0;
  for (size_t i = 0; i < test_count; i++)
    if (is_in_suite(&tests[i], suite) && (!name || strcmp(tests[i].name, name) == 0))
      tests[kept++] = tests[i];
  test_count = kept;
  if (kept == 0) FAIL("no test matches");
}

static uint64_t number_in(const char* variable, uint64_t unset) {
  const char* text = getenv(variable);
  if (!text) return unset;
  char* end = NULL;
  const uint64_t number = strtoull(text, &end, 10);
  if (end == text || *end != '\0') FAIL("%s must be a whole number, not \"%s\"", variable, text);
  return number;
}

// Runs the tests from `first` on in this process. Unless `progress` is negative, that file
// descriptor gets a byte for each that passes.
static int run_from(size_t first, int progress) {
  int devices = 0;
  const unsigned limit = (unsigned)number_in("GNOMON_TEST_SECONDS", 0);
  alarm(limit);
  if (on_gpu() && (cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0)) {
    printf("skipped: no CUDA device\n");
    return EXIT_SKIPPED;
  }

  // Only the stream is replaced, so sanitizers still reach the real standard error.
  FILE* original = stderr;
  stderr = fopencookie(NULL, "w", (cookie_io_functions_t){.write = record_printed});
  CHECK(stderr);
  CHECK_EQ(setvbuf(stderr, NULL, _IONBF, 0), 0);

  for (next_test = first; next_test < test_count;) {
    run(&tests[next_test++]);
    if (progress >= 0) CHECK_EQ(write(progress, ".", 1), 1);
    alarm(limit);
  }
  CHECK_OK(fclose(stderr));
  stderr = original;
  return EXIT_SUCCESS;
}

// ---- Going on after a failure
//
// A failed test may leave CUDA with a sticky error, or end the process. So a suite runs in a
// worker, and a new worker takes over after each failure. The parent never calls CUDA. A worker is
// the program started afresh, because the host backend uses only one thread in a mere fork.

static const char worker_option[] = "--worker";

// Returns the worker's wait status, and advances *next past the tests that passed.
static int run_worker(const char* program, size_t* next) {
  int progress[2];
  char place[64];
  CHECK_OK(pipe(progress));
  (void)snprintf(place, sizeof place, "%zu,%d", *next, progress[1]);
  CHECK_OK(fflush(stdout));
  const pid_t worker = fork();
  CHECK_GE(worker, 0);
  if (worker == 0) {
    CHECK_OK(prctl(PR_SET_PDEATHSIG, SIGKILL));  // or it could go on holding the card
    execlp(program, program, suite_name, worker_option, place, (char*)NULL);
    FAIL("cannot start %s", program);
  }
  CHECK_OK(close(progress[1]));
  for (char byte = 0; read(progress[0], &byte, 1) == 1;) ++*next;
  CHECK_OK(close(progress[0]));
  int status = 0;
  CHECK_EQ(waitpid(worker, &status, 0), worker);
  return status;
}

static bool exited_with(int status, int code) {
  return WIFEXITED(status) && WEXITSTATUS(status) == code;
}

static void report_ending(const char* name, int status) {
  printf("FAILED %s.%s\n  ", suite_name, name);
  if (WIFEXITED(status))
    printf("the process ended with status %d\n", WEXITSTATUS(status));
  else if (WTERMSIG(status) == SIGALRM)
    printf("it hung: GNOMON_TEST_SECONDS ran out\n");
  else
    printf("the process was killed: %s\n", strsignal(WTERMSIG(status)));
}

static int supervise(const char* program) {
  size_t failures = 0;
  for (size_t next = 0; next < test_count; next++) {
    const int status = run_worker(program, &next);
    if (next == 0 && exited_with(status, EXIT_SKIPPED)) return EXIT_SKIPPED;
    if (next == test_count && exited_with(status, EXIT_SUCCESS)) break;
    failures++;
    if (!exited_with(status, EXIT_REPORTED))
      report_ending(next < test_count ? tests[next].name : "shut-down", status);
  }
  if (failures == 0) return EXIT_SUCCESS;
  printf("%s has %zu tests; failures: %zu\n", suite_name, test_count, failures);
  return EXIT_FAILURE;
}

int main(int argc, char** argv) {
  const bool is_worker = argc == 4 && strcmp(argv[2], worker_option) == 0;
  if (!is_worker && (argc < 2 || argc > 3)) FAIL("usage: %s SUITE [TEST]", argv[0]);
  suite_name = argv[1];
  seed = number_in("GNOMON_TEST_SEED", seed);
  keep_tests_of(suite_name, argc == 3 ? argv[2] : NULL);

  if (is_worker) {
    char* comma = NULL;
    const size_t first = strtoul(argv[3], &comma, 10);
    CHECK_EQ(*comma, ',');
    return run_from(first, (int)strtol(comma + 1, NULL, 10));
  }
  // One test stays in this process for a debugger's sake. A rank cannot start MPI a second time,
  // and must end at a failure so that the launcher stops the ranks that wait for it.
  return argc == 3 || start_mpi ? run_from(0, -1) : supervise(argv[0]);
}
