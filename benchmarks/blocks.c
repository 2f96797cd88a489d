// Times the block solver's setup and solve beside a peer. A length here counts the matrix's values.
#include <gnomon/blocks.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "block_peers.h"
#include "options.h"
#include "problem.h"
#include "table.h"

// The species of some mechanisms that are in use.
static const size_t sizes[] = {3, 10, 22, 33, 54, 89, 215};

typedef struct {
  size_t count, rows;
  SUNMatrix original, A;
  N_Vector b, x;
  SUNLinearSolver lu;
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

static void fill(const Batch* batch) {
  const size_t rows = batch->rows;
  Real* values = calloc(batch->count * rows * rows, sizeof *values);
  if (!values) die("no memory for the matrix");
#pragma omp parallel for schedule(static)
  for (size_t k = 0; k < batch->count * rows * rows; k++)
    values[k] = entry_at(k / rows / rows, k % rows, k / rows % rows, rows);
  MUST(Gnomon_CopyBlocksToDevice(batch->original, values));
  free(values);
  N_VConst(1, batch->x);
  MUST(SUNMatMatvec(batch->original, batch->x, batch->b));
}

static Batch new_batch(size_t count, size_t rows, const Options* options) {
  Batch batch = {count, rows, .b = N_VNew_Cuda((sunindextype)(count * rows), sunctx)};
  if (!batch.b) die("cannot make a vector");
  batch.x = N_VClone(batch.b);
  batch.original = Gnomon_NewBlockMatrix(batch.b, (sunindextype)rows, GNOMON_ORDER_BY_CELL);
  batch.A = Gnomon_NewBlockMatrix(batch.b, (sunindextype)rows, GNOMON_ORDER_BY_CELL);
  batch.lu = Gnomon_NewBlockLU(batch.b, batch.A);
  if (!batch.x || !batch.original || !batch.lu) die("cannot make the matrices and the solver");
  fill(&batch);
  batch.systems = (Systems){count, rows, Gnomon_GetBlockValues(batch.A), array_of(batch.x)};
  if (wants_contender(options, block_peer()->name)) batch.peer = block_peer()->open(&batch.systems);
  return batch;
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
  const char* lack = lack_of_room(3 * bytes, true);
  if (lack) {
    skip_row(length, lack);
    return;
  }
  const Batch batch = new_batch(count, rows, options);
  if (fault_of(&batch, GNOMON)) die("Gnomon's solution is wrong at %zu rows", rows);

  Entry entries[] = {{&batch, GNOMON, solves}, {&batch, PEER, solves}, {&batch, COPY, solves}};
  const double moved = solves ? bytes : 2 * bytes;
  Trial trials[COUNT_OF(entries)] = {{"gnomon", moved, sample, .state = &entries[GNOMON]}};
  size_t timed = 1;
  if (batch.peer)
    trials[timed++] =
        (Trial){block_peer()->name, moved, sample, &entries[PEER], .fault = fault_of(&batch, PEER)};
  if (on_gpu && solves)
    trials[timed++] = (Trial){"copy", 2 * bytes, sample, .state = &entries[COPY]};
  race(trials, timed, options->pace);
  add_row(length, bytes, trials, timed);
  free_batch(&batch);
}

int main(int argc, char** argv) {
  const Options options = read_options(argc, argv, "1e6,1e8");
  open_machine();
  open_tables(options.csv);
  for (size_t k = 0; k < 2 * COUNT_OF(sizes); k++) {
    const bool solves = k % 2 == 1;
    char name[32];
    (void)snprintf(name, sizeof name, "lu_%s_%zu", solves ? "solve" : "setup", sizes[k / 2]);
    if (!wants_case(&options, name)) continue;
    begin_table(name, solves ? "SUNLinSolSolve, in place"
                             : "SUNLinSolSetup, with its test for singular blocks");
    for (size_t n = 0; n < options.length_count; n++)
      time_row(sizes[k / 2], solves, options.lengths[n], &options);
  }
  close_tables();
  close_machine();
  return EXIT_SUCCESS;
}
