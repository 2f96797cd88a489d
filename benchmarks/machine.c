#include "machine.h"

#include <math.h>
#include <omp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

SUNContext sunctx;
bool on_gpu;

static char name[512];
static size_t cache;

void die(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  (void)fputs("benchmark: ", stderr);
  (void)vfprintf(stderr, format, arguments);
  (void)fputc('\n', stderr);
  va_end(arguments);
  exit(EXIT_FAILURE);
}

void note_skipped(const char* reason, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  (void)fputs("skipped: ", stderr);
  (void)vfprintf(stderr, format, arguments);
  (void)fprintf(stderr, ": %s\n", reason);
  va_end(arguments);
}

bool succeeded(int status, const char* call) {
  if (status == 0) return true;
  (void)fprintf(stderr, "%s failed with status %d\n", call, status);
  if (on_gpu) (void)cudaGetLastError();  // or the next contender could take it for its own
  return false;
}

// What follows `key` in a file such as /proc/cpuinfo, or "". The next call overwrites it.
static const char* look_up(const char* path, const char* key) {
  static char line[256];
  FILE* file = fopen(path, "r");
  bool found = false;
  while (file && !found && fgets(line, sizeof line, file))
    found = strncmp(line, key, strlen(key)) == 0;
  if (file) (void)fclose(file);
  if (!found) return "";
  line[strcspn(line, "\n")] = '\0';
  return line + strlen(key) + strspn(line + strlen(key), " \t:");
}

static void describe_gpu(void) {
  int device = 0;
  struct cudaDeviceProp card;
  MUST(cudaGetDevice(&device));
  MUST(cudaGetDeviceProperties(&card, device));
  cache = (size_t)card.l2CacheSize;
  (void)snprintf(name, sizeof name, "GPU: %s, %d multiprocessors, %zu MB of L2 cache", card.name,
                 card.multiProcessorCount, cache >> 20);
}

// sysconf would give the sum of all the caches of a socket, which no one core can use.
static void describe_cpu(void) {
  for (int level = 0; level < 5; level++) {
    char path[64];
    (void)snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu0/cache/index%d/size", level);
    const size_t bytes = strtoul(look_up(path, ""), NULL, 10) << 10;
    if (bytes > cache) cache = bytes;
  }
  (void)snprintf(name, sizeof name, "CPU: %s, %d threads, %zu MB of last-level cache",
                 look_up("/proc/cpuinfo", "model name"), omp_get_max_threads(), cache >> 20);
}

void open_machine(void) {
  // Through the environment, which also reaches the libraries that are loaded later.
  const char* backend = getenv("GNOMON_BACKEND");
  if (!backend || backend[0] == '\0') MUST(setenv("GNOMON_BACKEND", "auto", 1));
  MUST(unsetenv("GNOMON_DEFER"));
  MUST(unsetenv("GNOMON_ERROR_NORM"));
  MUST(unsetenv("GNOMON_SUMS"));
  MUST(SUNContext_Create(SUN_COMM_NULL, &sunctx));
  N_Vector probe = N_VNewEmpty_Cuda(sunctx);
  if (!probe) die("cannot make a vector");
  on_gpu = Gnomon_GetVectorBackend(probe) == GNOMON_BACKEND_CUDA;
  N_VDestroy(probe);
  (on_gpu ? describe_gpu : describe_cpu)();
}

void close_machine(void) { MUST(SUNContext_Free(&sunctx)); }

const char* machine_name(void) { return name; }

size_t cache_bytes(void) { return cache; }

const char* lack_of_room(double bytes, bool uses_host_arrays) {
  const double with_spare = 1.25 * bytes;
  size_t free_on_card = SIZE_MAX;
  size_t total = 0;
  if (on_gpu) MUST(cudaMemGetInfo(&free_on_card, &total));
  if (with_spare > (double)free_on_card) return "not enough memory on the card";
  const double free_on_host = 1024 * strtod(look_up("/proc/meminfo", "MemAvailable"), NULL);
  if ((uses_host_arrays || !on_gpu) && with_spare > free_on_host) return "not enough host memory";
  return NULL;
}

void finish(void) {
  if (on_gpu) MUST(cudaDeviceSynchronize());
}

Real peek(const Real* array, size_t index) {
  if (!on_gpu) return array[index];
  Real value = 0;
  MUST(cudaMemcpy(&value, array + index, sizeof value, cudaMemcpyDefault));
  return value;
}

Real* array_of(N_Vector v) {
  if (Gnomon_GetVectorBackend(v) != GNOMON_BACKEND_UNSET) return Gnomon_BorrowDeviceArray(v);
  return N_VGetVectorID(v) == SUNDIALS_NVEC_CUDA ? N_VGetDeviceArrayPointer(v)
                                                 : N_VGetArrayPointer(v);
}

bool is_close(double value, double wanted, size_t terms) {
  // The rounding errors of a sum add up like a random walk.
  const double roundings = terms == 1 ? 16 : 1000 * sqrt((double)terms);
  return fabs(value - wanted) <= roundings * (double)SUN_UNIT_ROUNDOFF * fmax(fabs(wanted), 1);
}
