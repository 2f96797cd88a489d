// Stiff chemistry with transport, on any number of MPI ranks, with one rank for each GPU:
//
//   mpiexec -n RANKS reacting_flow [GRID [END [PICTURE]]]
//
// It solves the flame of flame.h twice: with CVODE and GMRES, which the chemistry's blocks
// precondition, and with an IMEX method of ARKODE, whose implicit part is the chemistry alone. It
// checks both against SUNDIALS's serial vector, and draws the product. With binned sums, it prints
// the same digits on any number of ranks, and on the CPU and the GPU.
#include <arkode/arkode_arkstep.h>
#include <cvode/cvode.h>
#include <gnomon/block_jacobian.h>
#include <math.h>
#include <sunlinsol/sunlinsol_spgmr.h>

#include "common/arkode_names.h"
#include "common/example.h"
#include "common/picture.h"
#include "domain.h"
#include "reference.h"

enum { OUTPUTS = 5, LARGEST_GRID = 4096 };
static const sunrealtype relative_tolerance = SUN_RCONST(1e-4);
static const sunrealtype absolute_tolerance = SUN_RCONST(1e-6);

typedef struct {
  size_t grid;
  sunrealtype end;
  const char* picture;
} Options;

// ---- The two methods

static void show_progress(sunrealtype t, long steps, N_Vector y) {
  // The species add up to 1, so this falls below 1 / SPECIES where fuel and product mix.
  const double mean_square = (double)N_VDotProd(y, y) / (double)N_VGetLength(y);
  printf("  t = %5.3f  %5ld steps  mean square %.17g\n", (double)t, steps, mean_square);
  CHECK(fflush(stdout));
}

static void solve_with_cvode(N_Vector y, Domain* domain, sunrealtype end) {
  printf("\nCVODE, with GMRES and the block preconditioner\n");
  void* cvode = CVodeCreate(CV_BDF, y->sunctx);
  SUNMatrix A = Gnomon_NewBlockMatrix(y, SPECIES, GNOMON_ORDER_BY_CELL);
  SUNLinearSolver gmres = SUNLinSol_SPGMR(y, SUN_PREC_LEFT, 0, y->sunctx);
  SUNLinearSolver solver = Gnomon_NewBlockPreconditioned(gmres, y, A);
  REQUIRE(cvode && solver);
  CHECK(Gnomon_UseLowSyncGMRES(gmres));
  CHECK(CVodeInit(cvode, chemistry_and_flow, 0, y));
  CHECK(CVodeSetUserData(cvode, domain));
  CHECK(CVodeSStolerances(cvode, relative_tolerance, absolute_tolerance));
  CHECK(CVodeSetMaxNumSteps(cvode, -1));
  CHECK(CVodeSetLinearSolver(cvode, solver, A));
  CHECK(Gnomon_CVodeUseBlockJacobian(cvode, A, chemistry, NULL));

  for (int k = 1; k <= OUTPUTS; k++) {
    sunrealtype t = 0;
    long steps = 0;
    CHECK(CVode(cvode, end * (sunrealtype)k / OUTPUTS, y, &t, CV_NORMAL));
    CHECK(CVodeGetNumSteps(cvode, &steps));
    show_progress(t, steps, y);
  }
  CVodeFree(&cvode);
  CHECK(SUNLinSolFree(solver));
  CHECK(SUNLinSolFree(gmres));
  SUNMatDestroy(A);
}

static void solve_with_imex(N_Vector y, Domain* domain, sunrealtype end) {
  printf("\nARKODE's IMEX method, with the block LU\n");
  void* arkode = ARKStepCreate(flow, chemistry, 0, y, y->sunctx);
  SUNMatrix A = Gnomon_NewBlockMatrix(y, SPECIES, GNOMON_ORDER_BY_CELL);
  SUNLinearSolver lu = Gnomon_NewBlockLU(y, A);
  REQUIRE(arkode && lu);
  CHECK(ARKodeSetUserData(arkode, domain));
  CHECK(ARKodeSStolerances(arkode, relative_tolerance, absolute_tolerance));
  CHECK(ARKodeSetMaxNumSteps(arkode, -1));
  CHECK(ARKodeSetLinearSolver(arkode, lu, A));
  CHECK(Gnomon_ARKodeUseBlockJacobian(arkode, A, chemistry, NULL));

  for (int k = 1; k <= OUTPUTS; k++) {
    sunrealtype t = 0;
    long steps = 0;
    const sunrealtype stop_time = end * (sunrealtype)k / OUTPUTS;
    CHECK(ARKodeSetStopTime(arkode, stop_time));  // its interpolation is poor for stiff species
    REQUIRE(ARKodeEvolve(arkode, stop_time, y, &t, ARK_NORMAL) >= 0);
    CHECK(ARKodeGetNumSteps(arkode, &steps));
    show_progress(t, steps, y);
  }
  ARKodeFree(&arkode);
  CHECK(SUNLinSolFree(lu));
  SUNMatDestroy(A);
}

typedef void Method(N_Vector y, Domain* domain, sunrealtype end);

// Leaves the whole grid in `result`.
static void solve(Method* method, Domain* domain, sunrealtype end, sunrealtype* result) {
  SUNContext sunctx = domain->halo->sunctx;
  N_Vector local = new_vector((sunindextype)length_of(&domain->strip), sunctx);
  CHECK(Gnomon_SetSums(local, GNOMON_SUMS_BINNED));
  N_Vector y = Gnomon_NewMPIVector(MPI_COMM_WORLD, local, sunctx);
  REQUIRE(y);
  ignite(&domain->strip, result);
  CHECK(N_VBufUnpack(y, result));
  method(y, domain, end);
  CHECK(Gnomon_GetMPIFailure(y));
  gather(domain, y, result);
  N_VDestroy(y);
  N_VDestroy(local);
}

// ---- Checking and drawing

static bool agrees(const char* name, const sunrealtype* y, const sunrealtype* reference,
                   size_t length) {
  double largest = 0;
  for (size_t i = 0; i < length; i++) {
    const double difference = fabs((double)(y[i] - reference[i]));
    if (difference > largest || isnan(difference)) largest = difference;
  }
  printf("%s differs from the serial vector by at most %.1e\n", name, largest);
  return verdict("That is within the global error of these tolerances", largest < 5e-3);
}

static bool draw(const Options* options, sunrealtype* y) {
  for (size_t cell = 0; cell < options->grid * options->grid; cell++)
    y[cell] = y[cell * SPECIES + PRODUCT];
  char name[32];
  (void)snprintf(name, sizeof name, "reacting_flow.%s", picture_format);
  const char* path = options->picture ? options->picture : name;
  printf("The product is drawn in %s\n", path);
  return write_picture(path, options->grid, y);
}

// ---- Set-up

static Options read_options(int argc, char** argv) {
  char* after_grid = "";
  char* after_end = "";
  const Options options = {argc > 1 ? strtoul(argv[1], &after_grid, 10) : 128,
                           argc > 2 ? (sunrealtype)strtod(argv[2], &after_end) : SUN_RCONST(1.5),
                           argc > 3 ? argv[3] : NULL};
  if (argc > 4 || *after_grid || *after_end || options.grid < 2 || options.grid > LARGEST_GRID ||
      !(options.end > 0 && options.end <= 1000))
    stop(
        "usage: %s [GRID [END [PICTURE]]], with a grid from 2 to %d and an end above 0 and at most "
        "1000",
        argv[0], LARGEST_GRID);
  return options;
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

int main(int argc, char** argv) {
  int rank = 0;
  CHECK(MPI_Init(&argc, &argv));
  CHECK(MPI_Comm_rank(MPI_COMM_WORLD, &rank));
  if (rank > 0) REQUIRE(freopen("/dev/null", "w", stdout));
  const Options options = read_options(argc, argv);
  choose_gpu();
  choose_backend();
  printf("A flame in a vortex, on a %zu x %zu grid\n", options.grid, options.grid);

  SUNContext sunctx = new_context();
  Domain domain = new_domain(options.grid, sunctx);
  const size_t length = options.grid * options.grid * SPECIES;
  sunrealtype* by_cvode = calloc(3 * length, sizeof(sunrealtype));
  REQUIRE(by_cvode);
  sunrealtype* by_imex = by_cvode + length;
  sunrealtype* reference = by_imex + length;
  solve(solve_with_cvode, &domain, options.end, by_cvode);
  solve(solve_with_imex, &domain, options.end, by_imex);

  bool right = true;
  if (rank == 0) {
    printf("\nSolving again with SUNDIALS's serial vector\n");
    solve_in_serial(options.grid, options.end, reference, sunctx);
    right &= agrees("CVODE", by_cvode, reference, length);
    right &= agrees("IMEX", by_imex, reference, length);
    right &= draw(&options, by_cvode);
  }
  free(by_cvode);
  free_domain(&domain);
  CHECK(SUNContext_Free(&sunctx));
  CHECK(MPI_Finalize());
  return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
