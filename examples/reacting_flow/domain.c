#include "domain.h"

#include <math.h>
#include <string.h>

#include "common/example.h"

static Strip strip_of(size_t side, int rank, int ranks) {
  const size_t first_row = side * (size_t)rank / (size_t)ranks;
  return (Strip){side, first_row, .rows = side * (size_t)(rank + 1) / (size_t)ranks - first_row};
}

size_t length_of(const Strip* strip) { return strip->rows * strip->side * SPECIES; }

Domain new_domain(size_t side, SUNContext sunctx) {
  int rank = 0;
  int ranks = 0;
  CHECK(MPI_Comm_rank(MPI_COMM_WORLD, &rank));
  CHECK(MPI_Comm_size(MPI_COMM_WORLD, &ranks));
  if ((size_t)ranks > side) stop("a grid of %zu rows is too small for %d ranks", side, ranks);
  const Domain domain = {strip_of(side, rank, ranks), rank > 0 ? rank - 1 : MPI_PROC_NULL,
                         rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL,
                         new_vector((sunindextype)(2 * side * SPECIES), sunctx),
                         calloc(side * SPECIES, sizeof(sunrealtype))};
  REQUIRE(domain.row);
  N_VConst(0, domain.halo);
  N_VCopyFromDevice_Cuda(domain.halo);
  return domain;
}

void free_domain(const Domain* domain) {
  N_VDestroy(domain->halo);
  free(domain->row);
}

void ignite(const Strip* strip, sunrealtype* y) {
  for (size_t cell = 0; cell < strip->rows * strip->side; cell++, y += SPECIES) {
    const double across = (double)centre_of(strip, cell % strip->side) - 0.5;
    const double down = (double)centre_of(strip, strip->first_row + cell / strip->side) - 0.27;
    y[PRODUCT] = (sunrealtype)fmin(1, fmax(0, 2 - 80 * (across * across + down * down)));
    y[RADICAL] = 0;
    y[FUEL] = 1 - y[PRODUCT];
  }
}

// ---- The halo exchange. It goes through the host, so it needs no MPI that knows CUDA. A failure
// ends the program, and with it the other ranks, which would wait for this one.

// Sends the row of y that begins at `first`, and receives row `halo_row` of the halo.
static void pass_row(const Domain* domain, N_Vector y, size_t first, int to, int from,
                     size_t halo_row) {
  const size_t length = domain->strip.side * SPECIES;
  const size_t bytes = length * sizeof(sunrealtype);
  const sunrealtype* row = Gnomon_BorrowDeviceArray(y) + first;
  if (is_on_gpu(y)) {
    CHECK(cudaMemcpyAsync(domain->row, row, bytes, cudaMemcpyDefault, stream_of(y)));
    CHECK(cudaStreamSynchronize(stream_of(y)));
    row = domain->row;
  }
  CHECK(MPI_Sendrecv(row, (int)bytes, MPI_BYTE, to, 0,
                     N_VGetArrayPointer(domain->halo) + halo_row * length, (int)bytes, MPI_BYTE,
                     from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
}

static void exchange_halo(const Domain* domain, N_Vector y) {
  if (domain->before == domain->after) return;  // there is only one rank
  const size_t last_row = length_of(&domain->strip) - domain->strip.side * SPECIES;
  pass_row(domain, y, 0, domain->before, domain->after, 1);
  pass_row(domain, y, last_row, domain->after, domain->before, 0);
  N_VCopyToDevice_Cuda(domain->halo);
}

// ---- Right-hand sides

static int evaluate(const Domain* domain, bool reacts, bool moves, N_Vector y, N_Vector rates) {
  if (moves) exchange_halo(domain, y);
  Strip strip = domain->strip;
  strip.reacts = reacts;
  strip.moves = moves;
  strip.y = Gnomon_BorrowDeviceArray(y);
  strip.halo = Gnomon_BorrowDeviceArray(domain->halo);
  strip.rates = Gnomon_BorrowDeviceArray(rates);
  if (is_on_gpu(y))
    CHECK(rates_on_gpu(strip, stream_of(y)));
  else
    for (size_t cell = 0; cell < strip.rows * strip.side; cell++) find_rates(&strip, cell);
  return 0;
}

int chemistry(sunrealtype t, N_Vector y, N_Vector rates, void* domain) {
  (void)t;
  return evaluate(domain, true, false, y, rates);
}

int flow(sunrealtype t, N_Vector y, N_Vector rates, void* domain) {
  (void)t;
  return evaluate(domain, false, true, y, rates);
}

int chemistry_and_flow(sunrealtype t, N_Vector y, N_Vector rates, void* domain) {
  (void)t;
  return evaluate(domain, true, true, y, rates);
}

void gather(const Domain* domain, N_Vector y, sunrealtype* whole) {
  const size_t side = domain->strip.side;
  const size_t bytes = side * side * SPECIES * sizeof(sunrealtype);
  // Each rank fills in its own rows, and leaves zeros in the others.
  memset(whole, 0, bytes);
  CHECK(N_VBufPack(y, whole + domain->strip.first_row * side * SPECIES));
  CHECK(MPI_Allreduce(MPI_IN_PLACE, whole, (int)bytes, MPI_BYTE, MPI_BOR, MPI_COMM_WORLD));
}
