// Times the MPI vector's reductions beside SUNDIALS's MPIPlusX, both over Gnomon's vectors, and
// counts their collectives. Run it with mpiexec. A length here is that on each rank.
#include <gnomon/mpi_vector.h>
#include <stdlib.h>
#include <string.h>

#include "data.h"
#include "table.h"

#ifdef HAVE_MPI_PLUS_X
#include <nvector/nvector_mpiplusx.h>
#endif

// Counted where MPI sees them, through its profiling interface.
static size_t collectives;

int MPI_Allreduce(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                  MPI_Comm comm) {
  collectives++;
  return PMPI_Allreduce(sendbuf, recvbuf, count, datatype, op, comm);
}

int MPI_Iallreduce(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                   MPI_Comm comm, MPI_Request* request) {
  collectives++;
  return PMPI_Iallreduce(sendbuf, recvbuf, count, datatype, op, comm, request);
}

typedef enum { ORDERED, BINNED, PLUS_X, PLUS_X_FUSED, WAYS } Way;
static const char* const names[WAYS] = {"gnomon", "gnomon-binned", "mpiplusx", "mpiplusx-fused"};

#ifdef HAVE_MPI_PLUS_X
enum { CONTENDERS = WAYS };
#else
enum { CONTENDERS = PLUS_X };
#endif

typedef struct {
  const Case* c;
  Way way;
  const Data* data;
  Operands operands;
} Entry;

static N_Vector distribute(N_Vector local, Way way) {
  N_Vector v = way < PLUS_X ? Gnomon_NewMPIVector(MPI_COMM_WORLD, local, sunctx) : NULL;
#ifdef HAVE_MPI_PLUS_X
  if (way >= PLUS_X) v = N_VMake_MPIPlusX(MPI_COMM_WORLD, local, sunctx);
  if (way >= PLUS_X) MUST(N_VEnableFusedOps_MPIPlusX(v, way == PLUS_X_FUSED));
#endif
  if (!v) die("cannot make a distributed vector");
  return v;
}

// All ranks get the slowest's time, and so agree on how often to repeat.
static double sample(void* state, size_t repeats) {
  Entry* entry = state;
  for (size_t k = 0; k < entry->c->inputs; k++)
    MUST(Gnomon_SetSums(entry->data->operands.x[k],
                        entry->way == BINNED ? GNOMON_SUMS_BINNED : GNOMON_SUMS_ORDERED));
  MUST(MPI_Barrier(MPI_COMM_WORLD));
  const double start = now();
  for (size_t r = 0; r < repeats; r++) entry->c->run(&entry->operands);
  double seconds = now() - start;
  MUST(PMPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD));
  return seconds;
}

// The reference is the serial vector's result on all the ranks' data together.
static Operands serial_results(const Case* c, size_t length) {
  Data whole = {.length = length};
  const char* lack = grow_data(&whole, c->inputs, 0);
  if (lack) die("%s to check length %zu", lack, length);
  Operands operands = wrap_data(&whole, c, &serial);
  c->run(&operands);
  free_operands(&operands);
  free_data(&whole);
  return operands;
}

static void time_row(const Case* c, Data* data, size_t whole_length, Pace pace, size_t* counts) {
  const Operands expected = serial_results(c, whole_length);
  const char* lack = grow_data(data, c->inputs, 0);
  if (lack) die("%s for length %zu", lack, data->length);
  const double bytes = (double)(c->inputs * data->length * sizeof(Real));
  Entry entries[WAYS] = {0};
  Trial trials[WAYS];
  for (Way way = 0; (int)way < CONTENDERS; way++) {
    Entry* entry = &entries[way];
    *entry = (Entry){.c = c, .way = way, .data = data};
    for (size_t k = 0; k < c->inputs; k++)
      entry->operands.x[k] = distribute(data->operands.x[k], way);
    trials[way] =
        (Trial){.contender = names[way], .bytes = bytes, .sample = sample, .state = entry};
    collectives = 0;
    (void)sample(entry, 1);
    counts[way] = collectives;
    for (size_t j = 0; j < c->results; j++)
      if (!is_close(entry->operands.results[j], expected.results[j], whole_length))
        die("%s is wrong in %s", names[way], c->name);
  }
  race(trials, CONTENDERS, pace);
  add_row(data->length, bytes, trials, CONTENDERS);
  for (size_t way = 0; way < CONTENDERS; way++) free_operands(&entries[way].operands);
  free_data(data);
}

static bool is_timed(const Case* c) {
  return strcmp(c->name, "dot") == 0 || strcmp(c->name, "wrms_norm") == 0 ||
         strcmp(c->name, "dot_multi") == 0 || strcmp(c->name, "wrms_array") == 0;
}

int main(int argc, char** argv) {
  int rank = 0;
  int ranks = 0;
  int gpus = 0;
  const Options options = read_options(argc, argv, "1e3,1e5");
  MUST(MPI_Init(NULL, NULL));
  MUST(MPI_Comm_rank(MPI_COMM_WORLD, &rank));
  MUST(MPI_Comm_size(MPI_COMM_WORLD, &ranks));
  if (rank > 0 && !freopen("/dev/null", "w", stdout)) die("cannot silence rank %d", rank);
  if (cudaGetDeviceCount(&gpus) == cudaSuccess && gpus > 0) MUST(cudaSetDevice(rank % gpus));
  open_machine();
  open_tables(rank == 0 ? options.csv : NULL);
  printf("\n%d ranks.%s\n", ranks,
         (int)CONTENDERS < WAYS ? " MPIPlusX is skipped: this SUNDIALS lacks it." : "");

  for (const Case* c = cases; c < cases + case_count; c++) {
    if (!is_timed(c) || !wants_case(&options, c->name)) continue;
    size_t counts[WAYS] = {0};
    begin_table(c->name, c->meaning);
    for (size_t n = 0; n < options.length_count; n++) {
      Data data = {.length = options.lengths[n], .first = (size_t)rank * options.lengths[n]};
      time_row(c, &data, (size_t)ranks * data.length, options.pace, counts);
    }
    printf("| Collectives | | |");
    for (size_t way = 0; way < CONTENDERS; way++) printf(" %zu |", counts[way]);
    printf("\n");
  }
  close_tables();
  close_machine();
  MUST(MPI_Finalize());
  return EXIT_SUCCESS;
}
