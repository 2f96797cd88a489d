// Times what the host spends on a call of the CUDA backend, up to the launch. This program's own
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

enum { VECTORS = MAX_INPUTS + MAX_OUTPUTS };

// A wrapped vector computes in an array that the caller gave it, as those of MFEM and Nyx do.
static const struct {
  const char* name;
  bool deferred, wrapped;
} modes[] = {{"eager", false, false},
             {"queued", true, false},
             {"wrapped-eager", false, true},
             {"wrapped-queued", true, true}};
enum { MODES = sizeof modes / sizeof *modes };

static N_Vector* new_clones(size_t length, bool deferred) {
  N_Vector root = N_VNew_Cuda((sunindextype)length, sunctx);
  MUST(Gnomon_SetDeferred(root, deferred));
  N_Vector* clones = N_VCloneVectorArray(VECTORS, root);
  if (!clones) die("cannot clone");
  N_VDestroy(root);
  return clones;
}

static void time_row(const Case* c, size_t length, Pace pace) {
  Entry entries[MODES];
  Trial trials[MODES];
  N_Vector* clones[MODES];
  N_Vector* owners = new_clones(length, false);
  for (size_t m = 0; m < MODES; m++) {
    trials[m] = (Trial){.contender = modes[m].name, .sample = sample, .state = &entries[m]};
    clones[m] = new_clones(length, modes[m].deferred);
    for (size_t k = 0; modes[m].wrapped && k < VECTORS; k++)
      N_VSetDeviceArrayPointer_Cuda(array_of(owners[k]), clones[m][k]);
    entries[m].c = c;
    for (size_t k = 0; k < MAX_INPUTS; k++) entries[m].operands.x[k] = clones[m][k];
    for (size_t k = 0; k < MAX_OUTPUTS; k++) entries[m].operands.z[k] = clones[m][MAX_INPUTS + k];
  }
  race(trials, MODES, pace);
  add_row(length, 0, trials, MODES);
  for (size_t m = 0; m < MODES; m++) N_VDestroyVectorArray(clones[m], VECTORS);
  N_VDestroyVectorArray(owners, VECTORS);
}

int main(int argc, char** argv) {
  const Options options = read_options(argc, argv, "1e5");
  MUST(setenv("GNOMON_BACKEND", "host", 1));  // the times are the CPU's
  open_machine();
  MUST(Gnomon_SetBackend(GNOMON_BACKEND_CUDA));
  open_tables(options.csv);
  for (const Case* c = cases; c < cases + case_count; c++) {
    // No reduction's result would ever come.
    if (c->results > 0 || (c->exercises & SEQUENCE) || !wants_case(&options, c->name)) continue;
    begin_table(c->name, c->meaning);
    for (size_t n = 0; n < options.length_count; n++) time_row(c, options.lengths[n], options.pace);
  }
  close_tables();
  close_machine();
  return EXIT_SUCCESS;
}
