// Times what the host spends on a call of the CUDA executor, up to the launch. This program's own
// definitions stand in for the CUDA runtime's, so it needs no GPU and its vectors hold no values.
#include <stdlib.h>

#include "cases.h"
#include "table.h"

static size_t launches;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
cudaError_t cudaGetDeviceCount(int* count) {
  *count = 1;
  return cudaSuccess;
}

cudaError_t cudaMalloc(void** array, size_t bytes) {
  *array = malloc(bytes);
  return *array ? cudaSuccess : cudaErrorMemoryAllocation;
}

cudaError_t cudaFree(void* array) {
  free(array);
  return cudaSuccess;
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel,
                                void** arguments) {
  (void)config, (void)kernel, (void)arguments;
  launches++;
  return cudaSuccess;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

typedef struct {
  const Case* c;
  Operands operands;
} Entry;

// A queue that fills up is planned and launched within the timed loop.
static double sample(void* state, size_t repeats) {
  Entry* entry = state;
  const size_t before = launches;
  const double start = now();
  for (size_t r = 0; r < repeats; r++) entry->c->run(&entry->operands);
  MUST(Gnomon_Flush(entry->operands.z[0]));
  const double seconds = now() - start;
  if (launches == before) die("%s launched nothing", entry->c->name);
  return seconds;
}

static void time_row(const Case* c, size_t length, Pace pace) {
  enum { VECTORS = MAX_INPUTS + MAX_OUTPUTS };
  Entry entries[2];
  N_Vector* clones[2];
  Trial trials[] = {{.contender = "eager", .sample = sample, .state = &entries[0]},
                    {.contender = "queued", .sample = sample, .state = &entries[1]}};
  for (size_t t = 0; t < 2; t++) {
    N_Vector founder = N_VNew_Cuda((sunindextype)length, sunctx);
    MUST(Gnomon_SetDeferred(founder, t == 1));
    clones[t] = N_VCloneVectorArray(VECTORS, founder);
    if (!clones[t]) die("cannot clone");
    N_VDestroy(founder);
    entries[t].c = c;
    for (size_t k = 0; k < MAX_INPUTS; k++) entries[t].operands.x[k] = clones[t][k];
    for (size_t k = 0; k < MAX_OUTPUTS; k++) entries[t].operands.z[k] = clones[t][MAX_INPUTS + k];
  }
  race(trials, 2, pace);
  add_row(length, 0, trials, 2);
  for (size_t t = 0; t < 2; t++) N_VDestroyVectorArray(clones[t], VECTORS);
}

int main(int argc, char** argv) {
  const Options options = read_options(argc, argv, "1e5");
  MUST(setenv("GNOMON_BACKEND", "host", 1));  // the times are the CPU's
  open_machine();
  MUST(Gnomon_SetBackend(GNOMON_BACKEND_CUDA));
  open_tables(options.csv);
  for (const Case* c = cases; c < cases + case_count; c++) {
    if (c->results > 0 || !wants_case(&options, c->name)) continue;  // no result would ever come
    begin_table(c->name, c->meaning);
    for (size_t n = 0; n < options.length_count; n++) time_row(c, options.lengths[n], options.pace);
  }
  close_tables();
  close_machine();
  return EXIT_SUCCESS;
}
