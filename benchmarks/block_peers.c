#include "block_peers.h"

#include <stdlib.h>
#include <sundials/sundials_dense.h>

#include "symbols.h"

// ---- SUNDIALS's dense LU

typedef struct {
  Real** columns;
  sunindextype* pivots;
} Dense;

static void* open_dense(const Systems* s) {
  Dense* dense = malloc(sizeof *dense);
  if (!dense) die("no memory for the dense peer");
  *dense = (Dense){calloc(s->count * s->rows, sizeof(Real*)),
                   calloc(s->count * s->rows, sizeof(sunindextype))};
  if (!dense->columns || !dense->pivots) die("no memory for the dense peer");
  for (size_t j = 0; j < s->count * s->rows; j++) dense->columns[j] = s->values + j * s->rows;
  return dense;
}

static bool set_up_dense(const Systems* s, void* state) {
  const Dense* dense = state;
  const sunindextype rows = (sunindextype)s->rows;
#pragma omp parallel for schedule(static)
  for (size_t k = 0; k < s->count; k++)
    (void)SUNDlsMat_denseGETRF(dense->columns + k * s->rows, rows, rows,
                               dense->pivots + k * s->rows);
  return true;
}

static bool solve_dense(const Systems* s, void* state) {
  const Dense* dense = state;
#pragma omp parallel for schedule(static)
  for (size_t k = 0; k < s->count; k++)
    SUNDlsMat_denseGETRS(dense->columns + k * s->rows, (sunindextype)s->rows,
                         dense->pivots + k * s->rows, s->x + k * s->rows);
  return true;
}

static void close_dense(void* state) {
  Dense* dense = state;
  free((void*)dense->columns);
  free(dense->pivots);
  free(dense);
}

// ---- cuBLAS

#ifdef SUNDIALS_SINGLE_PRECISION
#define BATCHED(function) "cublasS" function "Batched"
#else
#define BATCHED(function) "cublasD" function "Batched"
#endif

typedef struct {
  void* handle;
  int (*getrf)(void* handle, int n, Real* const* a, int lda, int* pivots, int* infos, int count);
  int (*getrs)(void* handle, int transposed, int n, int sides, Real* const* a, int lda,
               const int* pivots, Real* const* b, int ldb, int* info, int count);
  Real **blocks, **sides;  // on the device, as are the rest
  int *pivots, *infos;
} Batched;

static void* allocate_on_device(size_t bytes) {
  void* array = NULL;
  MUST(cudaMalloc(&array, bytes));
  return array;
}

static Real** addresses_on_device(Real* first, size_t stride, size_t count) {
  Real** on_host = calloc(count, sizeof(Real*));
  if (!on_host) die("no memory for cuBLAS's addresses");
  for (size_t k = 0; k < count; k++) on_host[k] = first + k * stride;
  void* on_device = allocate_on_device(count * sizeof(Real*));
  MUST(cudaMemcpy(on_device, (void*)on_host, count * sizeof(Real*), cudaMemcpyDefault));
  free((void*)on_host);
  return on_device;
}

static void* open_batched(const Systems* s) {
  static Batched batched;
  void* library = open_cublas(&batched.handle);
  if (!library || !FIND(library, BATCHED("getrf"), batched.getrf) ||
      !FIND(library, BATCHED("getrs"), batched.getrs))
    return NULL;
  batched.blocks = addresses_on_device(s->values, s->rows * s->rows, s->count);
  batched.sides = addresses_on_device(s->x, s->rows, s->count);
  batched.pivots = allocate_on_device(s->count * s->rows * sizeof(int));
  batched.infos = allocate_on_device(s->count * sizeof(int));
  return &batched;
}

static bool set_up_batched(const Systems* s, void* state) {
  const Batched* b = state;
  return succeeded(b->getrf(b->handle, (int)s->rows, b->blocks, (int)s->rows, b->pivots, b->infos,
                            (int)s->count),
                   BATCHED("getrf"));
}

static bool solve_batched(const Systems* s, void* state) {
  const Batched* b = state;
  const int rows = (int)s->rows;
  int info = 0;
  return succeeded(b->getrs(b->handle, 0, rows, 1, b->blocks, rows, b->pivots, b->sides, rows,
                            &info, (int)s->count),
                   BATCHED("getrs"));
}

static void close_batched(void* state) {
  const Batched* b = state;
  void* arrays[] = {(void*)b->blocks, (void*)b->sides, b->pivots, b->infos};
  for (size_t k = 0; k < COUNT_OF(arrays); k++) MUST(cudaFree(arrays[k]));
}

const BlockPeer* block_peer(void) {
  static const BlockPeer dense = {"dense", open_dense, set_up_dense, solve_dense, close_dense};
  static const BlockPeer batched = {"cublas", open_batched, set_up_batched, solve_batched,
                                    close_batched};
  return on_gpu ? &batched : &dense;
}
