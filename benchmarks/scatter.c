// Times Gnomon_ScatterAdd with each strategy. A length here counts entries.
#include <stdlib.h>

#include "data.h"
#include "problem.h"
#include "table.h"

typedef struct {
  const char *name, *meaning;
  size_t entries_per_element;
  bool is_local;
} Pattern;

static const Pattern patterns[] = {
    {"scatter_mesh", "8 entries for each element, near each other, as from a mesh", 8, true},
    {"scatter_particles", "1000 entries for each element, at random, as from particles", 1000,
     false}};

typedef struct {
  size_t count;
  const sunindextype* index;
  const Real* value;
  N_Vector z;
  GnomonScatter strategy;  // the default stands for a plain loop on one thread
} Entry;

static void add_in_a_loop(size_t count, const sunindextype* index, const Real* value, Real* z) {
  for (size_t k = 0; k < count; k++) z[index[k]] += value[k];
}

static double sample(void* state, size_t repeats) {
  const Entry* e = state;
  N_VConst(0, e->z);
  finish();
  const double start = now();
  for (size_t r = 0; r < repeats; r++) {
    if (e->strategy == GNOMON_SCATTER_DEFAULT)
      add_in_a_loop(e->count, e->index, e->value, array_of(e->z));
    else
      MUST(Gnomon_ScatterAdd(e->count, e->index, e->value, e->z, e->strategy));
  }
  finish();
  return now() - start;
}

static sunindextype* new_indices(const Pattern* pattern, size_t length, size_t elements) {
  sunindextype* index = malloc(length * sizeof *index);
  if (!index) die("no memory for the indices");
  for (size_t k = 0; k < length; k++) {
    const size_t random = (size_t)random_integer((uint32_t)k);
    const size_t place =
        pattern->is_local ? k / pattern->entries_per_element + random % 64 : random;
    index[k] = (sunindextype)(place % elements);
  }
  return index;
}

static void check(Entry* entry, const char* name, const Real* expected) {
  const size_t length = (size_t)N_VGetLength(entry->z);
  (void)sample(entry, 1);
  for (size_t probe = 0; probe < PROBES; probe++) {
    const size_t i = probe_index(probe, length);
    if (!is_close(peek(array_of(entry->z), i), expected[i], entry->count / length + 1))
      die("%s is wrong at element %zu", name, i);
  }
}

static void time_row(const Pattern* pattern, size_t length, Pace pace) {
  Data data = {.length = length};
  const char* lack = lack_of_room(3.0 * (double)(length * sizeof(Real)), true);
  if (!lack) lack = grow_data(&data, 1, 0);
  if (lack) {
    skip_row(length, lack);
    return;
  }
  const size_t elements = length / pattern->entries_per_element + 1;
  sunindextype* index = new_indices(pattern, length, elements);
  void* on_device = NULL;
  if (on_gpu) MUST(cudaMalloc(&on_device, length * sizeof *index));
  if (on_gpu) MUST(cudaMemcpy(on_device, index, length * sizeof *index, cudaMemcpyDefault));
  Real* expected = calloc(elements, sizeof *expected);
  N_Vector z = N_VNew_Cuda((sunindextype)elements, sunctx);
  if (!expected || !z) die("no memory for the result");
  add_in_a_loop(
      length, index,
      on_gpu ? N_VGetHostArrayPointer_Cuda(data.operands.x[0]) : array_of(data.operands.x[0]),
      expected);

  const char* names[] = {"atomic", "copies", "loop"};
  const GnomonScatter strategies[] = {GNOMON_SCATTER_ATOMIC, GNOMON_SCATTER_COPIES,
                                      GNOMON_SCATTER_DEFAULT};
  const double bytes =
      (double)(length * (sizeof(Real) + sizeof *index) + 2 * elements * sizeof(Real));
  const size_t count = on_gpu ? 2 : 3;
  Entry entries[3];
  Trial trials[3];
  for (size_t t = 0; t < count; t++) {
    entries[t] =
        (Entry){length, on_gpu ? on_device : index, array_of(data.operands.x[0]), z, strategies[t]};
    trials[t] =
        (Trial){.contender = names[t], .bytes = bytes, .sample = sample, .state = &entries[t]};
    check(&entries[t], names[t], expected);
  }
  race(trials, count, pace);
  add_row(length, bytes, trials, count);

  N_VDestroy(z);
  free(expected);
  if (on_gpu) MUST(cudaFree(on_device));
  free(index);
  free_data(&data);
}

int main(int argc, char** argv) {
  const Options options = read_options(argc, argv, "1e4,1e5,1e6,1e7");
  open_machine();
  open_tables(options.csv);
  for (const Pattern* pattern = patterns; pattern < patterns + COUNT_OF(patterns); pattern++) {
    if (!wants_case(&options, pattern->name)) continue;
    begin_table(pattern->name, pattern->meaning);
    for (size_t n = 0; n < options.length_count; n++)
      time_row(pattern, options.lengths[n], options.pace);
  }
  close_tables();
  close_machine();
  return EXIT_SUCCESS;
}
