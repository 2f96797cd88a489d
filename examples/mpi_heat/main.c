// Solves the heat equation of plate.h with CVODE, on one MPI rank for each GPU. It starts from sine
// waves, which decay on the grid at known rates.
//
// It shows the MPI vector, and a halo exchange through the host, which any MPI can do. With binned
// sums it prints the same digits on any number of ranks.
#include <cvode/cvode.h>
#include <gnomon/mpi_vector.h>
#include <math.h>
#include <string.h>
#include <sunlinsol/sunlinsol_spgmr.h>

#include "common/example.h"
#include "plate.h"

static const double end = 0.02;
static size_t first_row;  // of this rank's strip

typedef struct {
  int before, after;  // the neighbouring ranks
  N_Vector halo;
} Neighbours;

static double wave(int humps, size_t line, double t) {
  const double angle = humps * acos(-1) / (SIDE + 1);
  return sin(angle * (double)(line + 1)) * exp(-2 * COUPLING * (1 - cos(angle)) * t);
}

static double exact(size_t point, double t) {
  const size_t row = first_row + point / SIDE;
  return wave(1, point % SIDE, t) * (wave(1, row, t) + wave(2, row, t) / 4);
}

static double at_start(size_t point) { return exact(point, 0); }
static double at_end(size_t point) { return exact(point, end); }

// A failure here ends the program, and with it the other ranks, which would wait for this one.
static void fetch_row(N_Vector u, size_t first, sunrealtype row[SIDE]) {
  const sunrealtype* values = Gnomon_BorrowDeviceArray(u) + first;
  if (is_on_gpu(u)) {
    CHECK(cudaMemcpyAsync(row, values, SIDE * sizeof *row, cudaMemcpyDefault, stream_of(u)));
    CHECK(cudaStreamSynchronize(stream_of(u)));
  } else {
    memcpy(row, values, SIDE * sizeof *row);
  }
}

static void exchange_halo(N_Vector u, const Neighbours* neighbours) {
  sunrealtype row[SIDE];
  sunrealtype* halo = N_VGetArrayPointer(neighbours->halo);
  const int bytes = (int)sizeof row;
  fetch_row(u, 0, row);
  CHECK(MPI_Sendrecv(row, bytes, MPI_BYTE, neighbours->before, 0, halo + SIDE, bytes, MPI_BYTE,
                     neighbours->after, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
  fetch_row(u, (size_t)N_VGetLength(u) - SIDE, row);
  CHECK(MPI_Sendrecv(row, bytes, MPI_BYTE, neighbours->after, 0, halo, bytes, MPI_BYTE,
                     neighbours->before, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
  N_VCopyToDevice_Cuda(neighbours->halo);
}

static int rates(sunrealtype t, N_Vector all_u, N_Vector all_rate, void* user_data) {
  (void)t;
  const Neighbours* neighbours = user_data;
  N_Vector u = Gnomon_GetLocalVector(all_u);
  exchange_halo(u, neighbours);
  const Strip strip = {(size_t)N_VGetLength(u), Gnomon_BorrowDeviceArray(u),
                       Gnomon_BorrowDeviceArray(neighbours->halo),
                       Gnomon_BorrowDeviceArray(all_rate)};
  if (is_on_gpu(u))
    CHECK(rates_on_gpu(strip, stream_of(u)));
  else
    for (size_t point = 0; point < strip.points; point++) find_rate(strip, point);
  return 0;
}

// The ranks of one machine take its GPUs in turn.
static void choose_gpu(void) {
  MPI_Comm machine = MPI_COMM_NULL;
  int place = 0;
  int gpus = 0;
  CHECK(MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine));
  CHECK(MPI_Comm_rank(machine, &place));
  CHECK(MPI_Comm_free(&machine));
  if (cudaGetDeviceCount(&gpus) == cudaSuccess && gpus > 0) CHECK(cudaSetDevice(place % gpus));
}

static void solve(N_Vector u, Neighbours* neighbours, SUNContext sunctx) {
  sunrealtype t = 0;
  void* cvode = CVodeCreate(CV_BDF, sunctx);
  SUNLinearSolver gmres = SUNLinSol_SPGMR(u, SUN_PREC_NONE, 0, sunctx);
  REQUIRE(cvode && gmres);
  CHECK(CVodeInit(cvode, rates, t, u));
  CHECK(CVodeSetUserData(cvode, neighbours));
  CHECK(CVodeSStolerances(cvode, SUN_RCONST(1e-6), SUN_RCONST(1e-8)));
  CHECK(CVodeSetLinearSolver(cvode, gmres, NULL));
  CHECK(CVode(cvode, (sunrealtype)end, u, &t, CV_NORMAL));
  CHECK(Gnomon_GetMPIFailure(u));
  CVodeFree(&cvode);
  CHECK(SUNLinSolFree(gmres));
}

int main(int argc, char** argv) {
  int rank = 0;
  int ranks = 0;
  CHECK(MPI_Init(&argc, &argv));
  CHECK(MPI_Comm_rank(MPI_COMM_WORLD, &rank));
  CHECK(MPI_Comm_size(MPI_COMM_WORLD, &ranks));
  if (ranks > SIDE) stop("there are only %d rows, too few for %d ranks", SIDE, ranks);
  if (rank > 0) REQUIRE(freopen("/dev/null", "w", stdout));
  choose_gpu();
  choose_backend();

  SUNContext sunctx = new_context();
  first_row = (size_t)(SIDE * rank / ranks);
  const size_t rows = (size_t)(SIDE * (rank + 1) / ranks) - first_row;
  Neighbours neighbours = {rank > 0 ? rank - 1 : MPI_PROC_NULL,
                           rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL,
                           new_vector((sunindextype)2 * SIDE, sunctx)};
  N_VConst(0, neighbours.halo);  // the plate's edge, where there is no neighbour
  N_VCopyFromDevice_Cuda(neighbours.halo);

  N_Vector local = new_vector((sunindextype)(rows * SIDE), sunctx);
  CHECK(Gnomon_SetSums(local, GNOMON_SUMS_BINNED));
  N_Vector u = Gnomon_NewMPIVector(MPI_COMM_WORLD, local, sunctx);
  REQUIRE(u);
  fill(local, at_start);
  solve(u, &neighbours, sunctx);

  // The sum travels while this rank checks its strip.
  GnomonMPIRequest request = NULL;
  sunrealtype heat = 0;
  CHECK(Gnomon_BeginMPIReduction(GNOMON_L1_NORM, u, NULL, NULL, &request));
  const bool right = is_small("this rank's strip", error_of(local, at_end), 1e-4);
  CHECK(Gnomon_WaitMPIRequest(&request, &heat));

  uint64_t collectives = 0;
  double seconds = 0;
  CHECK(Gnomon_GetMPICost(u, &collectives, &seconds));
  printf("The total heat is %.17g\n", (double)heat);
  printf("The vector made %llu collectives, in %.1e s\n", (unsigned long long)collectives, seconds);

  N_VDestroy(u);
  N_VDestroy(local);
  N_VDestroy(neighbours.halo);
  CHECK(SUNContext_Free(&sunctx));
  CHECK(MPI_Finalize());
  return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
