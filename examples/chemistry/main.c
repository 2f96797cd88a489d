// Burns the fuel in a row of cells, each at its own temperature, by the reactions of reactions.h.
// They are stiff: the radical decays about 10000 times faster than the fuel. A chain has an exact
// answer, a sum of exponentials.
//
// It shows how combustion codes use the vector. The cells are grouped in boxes, and each box gets a
// solver of its own (box.c). Each thread has its own context and stream, so the boxes of different
// threads can overlap on the GPU. All share a pool helper, because cudaFree would stall them all.
#include <math.h>
#include <pthread.h>

#include "box.h"
#include "common/example.h"
#include "reactions.h"

enum { THREADS = 2, BOXES = 4, BOX_CELLS = 24, END = 1 };
enum { CELLS = BOXES * BOX_CELLS, BOX_LENGTH = BOX_CELLS * SPECIES, LENGTH = CELLS * SPECIES };

// Arrhenius's law, from 900 K in the first cell towards 1100 K in the last.
static double rate_constant(size_t i) {
  static const double at_1000_kelvin[SPECIES] = {1, 1e4, 0.1};
  static const double activation[SPECIES] = {6000, 1000, 4000};
  const size_t cell = i / SPECIES;
  const double kelvin = 900 + 200 * (double)cell / CELLS;
  return at_1000_kelvin[i % SPECIES] * exp(activation[i % SPECIES] * (1e-3 - 1 / kelvin));
}

static double pure_fuel(size_t i) { return i % SPECIES == 0 ? 1 : 0; }

// Bateman's solution, with a term for each species from the cell's fuel up to this one.
static double exact(size_t i) {
  const size_t fuel = i - i % SPECIES;
  double sum = 0;
  for (size_t j = fuel; j <= i; j++) {
    double term = exp(-rate_constant(j) * END);
    for (size_t l = fuel; l <= i; l++) {
      if (l < i) term *= rate_constant(l);
      if (l != j) term /= rate_constant(l) - rate_constant(j);
    }
    sum += term;
  }
  return sum;
}

typedef struct {
  size_t first_box;
  bool on_gpu;
  SUNMemoryHelper pool;
  sunrealtype* constants;  // of all cells, as is the state; a thread touches its own boxes only
  sunrealtype* state;
} Worker;

static void advance(const Worker* worker, size_t box, cudaStream_t stream, SUNContext sunctx) {
  N_Vector y = N_VNewWithMemHelp_Cuda(BOX_LENGTH, SUNFALSE, worker->pool, sunctx);
  REQUIRE(y);
  CHECK(Gnomon_SetStream(y, stream));  // before any clone, so that all inherit it
  N_Vector k = N_VClone(y);
  REQUIRE(k);
  CHECK(N_VBufUnpack(k, worker->constants + box * BOX_LENGTH));
  CHECK(N_VBufUnpack(y, worker->state + box * BOX_LENGTH));
  solve_box(y, k, END, sunctx);
  CHECK(N_VBufPack(y, worker->state + box * BOX_LENGTH));
  N_VDestroy(k);
  N_VDestroy(y);
}

static void* work(void* argument) {
  const Worker* worker = argument;
  SUNContext sunctx = new_context();
  cudaStream_t stream = NULL;
  if (worker->on_gpu) CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  for (size_t box = worker->first_box; box < BOXES; box += THREADS)
    advance(worker, box, stream, sunctx);
  if (worker->on_gpu) CHECK(cudaStreamDestroy(stream));  // after its vectors, as the pool requires
  CHECK(SUNContext_Free(&sunctx));
  return NULL;
}

int main(void) {
  const bool on_gpu = choose_backend() == GNOMON_BACKEND_CUDA;
  SUNContext sunctx = new_context();
  SUNMemoryHelper pool = Gnomon_NewPoolHelper(SIZE_MAX, sunctx);
  REQUIRE(pool);
  sunrealtype constants[LENGTH];
  sunrealtype state[LENGTH];
  for (size_t i = 0; i < LENGTH; i++) {
    constants[i] = (sunrealtype)rate_constant(i);
    state[i] = (sunrealtype)pure_fuel(i);
  }

  pthread_t threads[THREADS];
  Worker workers[THREADS];
  for (size_t w = 0; w < THREADS; w++) {
    workers[w] = (Worker){w, on_gpu, pool, constants, state};
    CHECK(pthread_create(&threads[w], NULL, work, &workers[w]));
  }
  for (size_t w = 0; w < THREADS; w++) CHECK(pthread_join(threads[w], NULL));
  printf("%d threads solved %d boxes of %d cells\n", THREADS, BOXES, BOX_CELLS);
  const bool right = is_small("the concentrations", error_of_array(state, LENGTH, exact), 1e-3);

  CHECK(SUNMemoryHelper_Destroy(pool));
  CHECK(SUNContext_Free(&sunctx));
  return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
