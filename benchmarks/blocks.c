// Times the block solver's setup and solve beside a peer. A length here counts the matrix's values.
#define _GNU_SOURCE  // for RTLD_DEEPBIND
#include <gnomon/blocks.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "block_peers.h"
#include "options.h"
#include "problem.h"
#include "symbols.h"
#include "table.h"

// The species of some mechanisms that are in use.
static const size_t sizes[] = {3, 10, 22, 33, 54, 89, 215};

// Beside other builds of the library, setups are also timed on both sides of each crossover.
static const size_t sweep_sizes[] = {4, 5, 12, 13, 24, 25, 40, 48, 49, 64, 65, 96, 97};

// A build of libgnomon_blocks. Its solver takes only its own matrices.
typedef struct {
  const char* name;
  SUNMatrix (*new_matrix)(N_Vector y, sunindextype rows, GnomonOrder order);
  SUNLinearSolver (*new_lu)(N_Vector y, SUNMatrix A);
  SUNErrCode (*copy_to_device)(SUNMatrix A, const Real* values);
} Build;

// The linked one, and then those of --library.
static Build builds[1 + MAX_LIBRARIES] = {
    {"gnomon", Gnomon_NewBlockMatrix, Gnomon_NewBlockLU, Gnomon_CopyBlocksToDevice}};
static size_t build_count = 1;

typedef struct {
  size_t count, rows;
  SUNMatrix original, A;
  N_Vector b, x;
  SUNLinearSolver lu;
  // Only in the linked build's batch.
  Systems systems;  // the arrays of A and x
  void* peer;
} Batch;

typedef enum { GNOMON, PEER, COPY } Way;

typedef struct {
  const Batch* batch;
  Way way;
  bool solves;  // or else it sets up
} Entry;

// ---- The systems. Their solution is all ones.

// One large entry in each column keeps a block well conditioned. As in chemistry it is mostly on
// the diagonal, but a few pairs of columns need their rows exchanged.
static Real entry_at(size_t block, size_t i, size_t j, size_t rows) {
  const bool exchanged = (block + j / 2) % 8 == 0 && (j | 1) < rows;
  if (i == (exchanged ? j ^ 1 : j)) return (Real)rows;
  return (Real)random_integer((uint32_t)((block * rows + j) * rows + i)) / (1 << 24) -
         SUN_RCONST(0.5);
}

static Real* new_values(size_t count, size_t rows) {
  Real* values = calloc(count * rows * rows, sizeof *values);
  if (!values) die("no memory for the matrix");
#pragma omp parallel for schedule(static)
  for (size_t k = 0; k < count * rows * rows; k++)
    values[k] = entry_at(k / rows / rows, k % rows, k / rows % rows, rows);
  return values;
}

static Batch new_batch(const Build* build, size_t count, size_t rows, const Real* values) {
  Batch batch = {count, rows, .b = N_VNew_Cuda((sunindextype)(count * rows), sunctx)};
  if (!batch.b) die("cannot make a vector");
  batch.x = N_VClone(batch.b);
  batch.original = build->new_matrix(batch.b, (sunindextype)rows, GNOMON_ORDER_BY_CELL);
  batch.A = build->new_matrix(batch.b, (sunindextype)rows, GNOMON_ORDER_BY_CELL);
  batch.lu = build->new_lu(batch.b, batch.A);
  if (!batch.x || !batch.original || !batch.lu) die("cannot make the matrices and the solver");
  MUST(build->copy_to_device(batch.original, values));
  N_VConst(1, batch.x);
  MUST(SUNMatMatvec(batch.original, batch.x, batch.b));
  return batch;
}

static void open_peer(Batch* batch, const Options* options) {
  batch->systems =
      (Systems){batch->count, batch->rows, Gnomon_GetBlockValues(batch->A), array_of(batch->x)};
  if (wants_contender(options, block_peer()->name))
    batch->peer = block_peer()->open(&batch->systems);
}

static void free_batch(const Batch* batch) {
  if (batch->peer) block_peer()->close(batch->peer);
  MUST(SUNLinSolFree(batch->lu));
  SUNMatDestroy(batch->A);
  SUNMatDestroy(batch->original);
  N_VDestroy(batch->x);
  N_VDestroy(batch->b);
}

// ---- Timing

// These two return false if the peer failed.
static bool set_up(const Entry* entry) {
  const Batch* batch = entry->batch;
  if (entry->way == GNOMON) MUST(SUNLinSolSetup(batch->lu, batch->A));
  return entry->way != PEER || block_peer()->set_up(&batch->systems, batch->peer);
}

static bool solve(const Entry* entry) {
  const Batch* batch = entry->batch;
  if (entry->way == GNOMON) MUST(SUNLinSolSolve(batch->lu, batch->A, batch->x, batch->x, 0));
  if (entry->way == COPY)
    MUST(cudaMemcpyAsync(batch->systems.values, Gnomon_GetBlockValues(batch->original),
                         batch->count * batch->rows * batch->rows * sizeof(Real),
                         cudaMemcpyDeviceToDevice, NULL));
  return entry->way != PEER || block_peer()->solve(&batch->systems, batch->peer);
}

// Both overwrite their input, so each repeat gets it afresh, outside the timing.
static double sample(void* state, size_t repeats) {
  const Entry* entry = state;
  const Batch* batch = entry->batch;
  double seconds = 0;
  for (size_t r = 0; r < repeats; r++) {
    if (r == 0 || !entry->solves) MUST(SUNMatCopy(batch->original, batch->A));
    if (r == 0 && entry->solves && !set_up(entry)) return (double)NAN;
    if (entry->solves) N_VScale(1, batch->b, batch->x);
    finish();
    const double start = now();
    if (!(entry->solves ? solve : set_up)(entry)) return (double)NAN;
    finish();
    seconds += now() - start;
  }
  return seconds;
}

// Returns NULL if the solution is right.
static const char* fault_of(const Batch* batch, Way way) {
  if (isnan(sample(&(Entry){batch, way, true}, 1))) return "failed";
  N_VAddConst(batch->x, -1, batch->x);
  return is_close(1 + (double)N_VMaxNorm(batch->x), 1, batch->rows) ? NULL : "wrong";
}

static void time_row(size_t rows, bool solves, size_t length, const Options* options) {
  const size_t count = length < rows * rows ? 1 : length / (rows * rows);
  const double bytes = (double)(count * rows * rows * sizeof(Real));
  const size_t used = solves ? 1 : build_count;  // since the builds differ only in their setups
  const char* lack = lack_of_room((double)(2 * used + 1) * bytes, true);
  if (lack) {
    skip_row(length, lack);
    return;
  }

  const double moved = solves ? bytes : 2 * bytes;
  Batch batches[COUNT_OF(builds)];
  Entry entries[COUNT_OF(builds)];
  Trial trials[COUNT_OF(builds) + 2];
  Real* values = new_values(count, rows);
  for (size_t k = 0; k < used; k++) {
    batches[k] = new_batch(&builds[k], count, rows, values);
    if (fault_of(&batches[k], GNOMON))
      die("the solution of %s is wrong at %zu rows", builds[k].name, rows);
    entries[k] = (Entry){&batches[k], GNOMON, solves};
    trials[k] = (Trial){builds[k].name, moved, sample, .state = &entries[k]};
  }
  free(values);

  Batch* linked = &batches[0];
  Entry peer = {linked, PEER, solves};
  Entry copy = {linked, COPY, solves};
  size_t timed = used;
  open_peer(linked, options);
  if (linked->peer)
    trials[timed++] =
        (Trial){block_peer()->name, moved, sample, &peer, .fault = fault_of(linked, PEER)};
  if (on_gpu && solves) trials[timed++] = (Trial){"copy", 2 * bytes, sample, .state = &copy};
  race(trials, timed, options->pace);
  add_row(length, bytes, trials, timed);
  for (size_t k = 0; k < used; k++) free_batch(&batches[k]);
}

static void time_case(size_t rows, bool solves, const Options* options) {
  char name[32];
  (void)snprintf(name, sizeof name, "lu_%s_%zu", solves ? "solve" : "setup", rows);
  if (!wants_case(options, name)) return;
  begin_table(name, solves ? "SUNLinSolSolve, in place"
                           : "SUNLinSolSetup, with its test for singular blocks");
  for (size_t n = 0; n < options->length_count; n++)
    time_row(rows, solves, options->lengths[n], options);
}

// `library` is NAME=PATH. It has the names of the one already linked, so it must prefer its own.
static void load_build(char* library, const Options* options) {
  char* path = strchr(library, '=');
  *path++ = '\0';
  if (!wants_contender(options, library)) return;
  void* handle = dlopen(path, RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND);
  if (!handle) die("%s", dlerror());
  Build* build = &builds[build_count++];
  build->name = library;
  if (!FIND(handle, "Gnomon_NewBlockMatrix", build->new_matrix) ||
      !FIND(handle, "Gnomon_NewBlockLU", build->new_lu) ||
      !FIND(handle, "Gnomon_CopyBlocksToDevice", build->copy_to_device))
    die("%s is not a libgnomon_blocks", path);
}

int main(int argc, char** argv) {
  const Options options = read_options(argc, argv, "1e6,1e8");
  open_machine();
  for (size_t k = 0; k < options.library_count; k++) load_build(options.libraries[k], &options);
  open_tables(options.csv);
  for (size_t k = 0; k < 2 * COUNT_OF(sizes); k++) time_case(sizes[k / 2], k % 2 == 1, &options);
  for (size_t k = 0; k < COUNT_OF(sweep_sizes) && build_count > 1; k++)
    time_case(sweep_sizes[k], false, &options);
  close_tables();
  close_machine();
  return EXIT_SUCCESS;
}
