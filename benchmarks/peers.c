#include "peers.h"

#include "kernels.h"
#include "symbols.h"

// ---- Limits

static bool triad(const Arrays* a) {
  const Real* x = a->x;
  const Real* y = a->y;
  Real* z = a->z;
#pragma omp parallel for simd schedule(static)
  for (size_t i = 0; i < a->length; i++) z[i] = x[i] + COEFFICIENT * y[i];
  return true;
}

static bool copy(const Arrays* a) {
  MUST(cudaMemcpyAsync(a->z, a->x, a->length * sizeof(Real), cudaMemcpyDeviceToDevice, NULL));
  return true;
}

static bool launch(const Arrays* a) {
  (void)a;
  MUST(launch_empty_kernel());
  return true;
}

static bool launch_and_wait(const Arrays* a) {
  (void)launch(a);
  MUST(cudaStreamSynchronize(NULL));
  return true;
}

// ---- CUB

static bool cub_sum(const Arrays* a) {
  return succeeded((int)cub_sum_of_magnitudes(a->x, a->length, a->result), "CUB's Reduce");
}

static bool cub_min(const Arrays* a) {
  return succeeded((int)cub_minimum(a->x, a->length, a->result), "CUB's Min");
}

// ---- cuBLAS

#ifdef SUNDIALS_SINGLE_PRECISION
#define CUBLAS_NAME(function) "cublasS" function "_v2_64"
#else
#define CUBLAS_NAME(function) "cublasD" function "_v2_64"
#endif

static struct {
  void* handle;
  int (*axpy)(void* handle, int64_t n, const Real* a, const Real* x, int64_t, Real* y, int64_t);
  int (*dot)(void* handle, int64_t n, const Real* x, int64_t, const Real* y, int64_t, Real* result);
  int (*nrm2)(void* handle, int64_t n, const Real* x, int64_t, Real* result);
} cublas;

static bool load_cublas(void) {
  void* library = open_cublas(&cublas.handle);
  return library && FIND(library, CUBLAS_NAME("axpy"), cublas.axpy) &&
         FIND(library, CUBLAS_NAME("dot"), cublas.dot) &&
         FIND(library, CUBLAS_NAME("nrm2"), cublas.nrm2);
}

static bool cublas_axpy(const Arrays* a) {
  const Real coefficient = COEFFICIENT;
  return succeeded(cublas.axpy(cublas.handle, (int64_t)a->length, &coefficient, a->x, 1, a->z, 1),
                   CUBLAS_NAME("axpy"));
}

static bool cublas_dot(const Arrays* a) {
  return succeeded(cublas.dot(cublas.handle, (int64_t)a->length, a->x, 1, a->y, 1, a->result),
                   CUBLAS_NAME("dot"));
}

static bool cublas_nrm2(const Arrays* a) {
  const int status = cublas.nrm2(cublas.handle, (int64_t)a->length, a->x, 1, a->result);
  *a->result *= *a->result;
  return succeeded(status, CUBLAS_NAME("nrm2"));
}

const Peer* list_peers(const Options* options, size_t* count) {
  static const Peer on_cpu[] = {{"triad", NULL, 3, triad}};
  static const Peer on_card[] = {{"copy", NULL, 2, copy},
                                 {"launch", NULL, 0, launch},
                                 {"launch+wait", NULL, 0, launch_and_wait},
                                 {"cub", "l1_norm", 0, cub_sum},
                                 {"cub", "min", 0, cub_min},
                                 {"cublas", "axpy", 0, cublas_axpy},
                                 {"cublas", "dot", 0, cublas_dot},
                                 {"cublas", "square", 0, cublas_nrm2}};
  enum { OF_CUBLAS = 3 };
  *count = on_gpu ? COUNT_OF(on_card) : COUNT_OF(on_cpu);
  if (on_gpu && !(wants_contender(options, "cublas") && load_cublas())) *count -= OF_CUBLAS;
  return on_gpu ? on_card : on_cpu;
}
