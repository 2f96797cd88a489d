// An hour of the air pollution of reactions.h in a row of cells, solved twice: with the block LU as
// a direct solver, and as a preconditioner. The first cell of each box is the published problem,
// and is checked against the published answer. The others start with more or less of each
// pollutant. Then one cell is spoiled on purpose, to show how a failed solve names it.
//
// It shows how combustion codes use Gnomon. The cells are grouped in boxes, and each box gets a
// solver of its own (box.c). Each thread has its own context and stream, so the boxes of different
// threads can overlap on the GPU. All share a pool helper, because cudaFree would stall them all.
#include <math.h>
#include <pthread.h>

#include "box.h"
#include "common/example.h"
#include "reactions.h"

enum { THREADS = 2, BOXES = 4, BOX_CELLS = 6, BOX_LENGTH = BOX_CELLS * SPECIES, MINUTES = 60 };

static const double at_the_start[SPECIES] = {
    [NO] = 0.2, [O3] = 0.04, [HCHO] = 0.1, [CO] = 0.3, [ALD] = 0.01, [SO2] = 0.007};

// The reference solution of F. Mazzia and C. Magherini's Test Set for Initial Value Problem
// Solvers, to seven digits.
static double published(size_t species) {
  static const double values[SPECIES] = {
      5.646255e-2, 1.342484e-1,  4.139734e-9, 5.523140e-3, 2.018977e-7, 1.464542e-7, 7.784249e-2,
      3.245075e-1, 7.494013e-3,  1.622293e-8, 1.135864e-8, 2.230506e-3, 2.087163e-4, 1.396921e-5,
      8.964885e-3, 4.352846e-18, 6.899220e-3, 1.007803e-4, 1.772147e-6, 5.682943e-5};
  return values[species];
}

typedef struct {
  bool on_gpu;
  SUNMemoryHelper pool;
  Method method;
  GnomonOrder order;
  // A thread touches its own boxes only.
  sunrealtype state[BOXES][BOX_LENGTH];
  Outcome outcomes[BOXES];
} Run;

typedef struct {
  Run* run;
  size_t first_box;
} Worker;

static void advance(Run* run, size_t box, cudaStream_t stream, SUNContext sunctx) {
  N_Vector y = N_VNewWithMemHelp_Cuda(BOX_LENGTH, SUNFALSE, run->pool, sunctx);
  REQUIRE(y);
  CHECK(Gnomon_SetStream(y, stream));  // before any clone or matrix, so that all inherit it
  CHECK(N_VBufUnpack(y, run->state[box]));
  run->outcomes[box] = solve_box(y, run->order, run->method, MINUTES);
  CHECK(N_VBufPack(y, run->state[box]));
  N_VDestroy(y);
}

static void* work(void* argument) {
  const Worker* worker = argument;
  SUNContext sunctx = new_context();
  cudaStream_t stream = NULL;
  if (worker->run->on_gpu) CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  for (size_t box = worker->first_box; box < BOXES; box += THREADS)
    advance(worker->run, box, stream, sunctx);
  if (worker->run->on_gpu)
    CHECK(cudaStreamDestroy(stream));  // after its vectors, as the pool requires
  CHECK(SUNContext_Free(&sunctx));
  return NULL;
}

static void set_initial_state(Run* run) {
  for (size_t box = 0; box < BOXES; box++) {
    for (size_t cell = 0; cell < BOX_CELLS; cell++) {
      for (size_t s = 0; s < SPECIES; s++) {
        const double factor = 1 + 0.5 * sin((double)(cell * (box + s)));
        run->state[box][place_of(BOX_CELLS, run->order, cell, s)] =
            (sunrealtype)(factor * at_the_start[s]);
      }
    }
  }
}

static bool solve_and_check(Run* run, const char* name) {
  set_initial_state(run);
  pthread_t threads[THREADS];
  Worker workers[THREADS];
  for (size_t w = 0; w < THREADS; w++) {
    workers[w] = (Worker){run, w};
    CHECK(pthread_create(&threads[w], NULL, work, &workers[w]));
  }
  for (size_t w = 0; w < THREADS; w++) CHECK(pthread_join(threads[w], NULL));

  bool right = true;
  for (size_t box = 0; box < BOXES; box++) {
    sunrealtype first_cell[SPECIES];
    for (size_t s = 0; s < SPECIES; s++)
      first_cell[s] = run->state[box][place_of(BOX_CELLS, run->order, 0, s)];
    const Outcome* outcome = &run->outcomes[box];
    REQUIRE(outcome->solved);
    printf("%s, box %zu: %.6f ppm of NO2 after %ld steps, of which cell %lld limited the last\n",
           name, box, (double)first_cell[NO2], outcome->steps, (long long)outcome->cell);
    right &= is_small("the concentrations", error_of_array(first_cell, SPECIES, published), 1e-3);
  }
  return right;
}

static bool names_a_spoiled_cell(Run* run, SUNContext sunctx) {
  enum { SPOILED = 4 };
  printf("With a NaN in cell %d, CVODE must fail:\n", SPOILED);
  CHECK(fflush(stdout));
  set_initial_state(run);
  run->state[0][place_of(BOX_CELLS, run->order, SPOILED, O3)] = (sunrealtype)NAN;
  advance(run, 0, NULL, sunctx);
  printf("The first block that is not finite is that of cell %lld\n",
         (long long)run->outcomes[0].cell);
  return verdict("That is the cell", !run->outcomes[0].solved && run->outcomes[0].cell == SPOILED);
}

int main(void) {
  const bool on_gpu = choose_backend() == GNOMON_BACKEND_CUDA;
  SUNContext sunctx = new_context();
  SUNMemoryHelper pool = Gnomon_NewPoolHelper(SIZE_MAX, sunctx);
  REQUIRE(pool);

  // Either method takes either order of the unknowns.
  Run direct = {on_gpu, pool, DIRECT, .order = GNOMON_ORDER_BY_CELL};
  Run preconditioned = {on_gpu, pool, PRECONDITIONED, .order = GNOMON_ORDER_BY_SPECIES};
  bool right = solve_and_check(&direct, "Direct");
  right &= solve_and_check(&preconditioned, "Preconditioned GMRES");
  right &= names_a_spoiled_cell(&direct, sunctx);

  CHECK(SUNMemoryHelper_Destroy(pool));
  CHECK(SUNContext_Free(&sunctx));
  return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
