#include "common/example.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

#ifndef SUN_COMM_NULL  // before SUNDIALS 7
#define SUN_COMM_NULL NULL
#endif

// ---- Errors

void stop(const char* format, ...) {
  (void)fflush(stdout);
  va_list arguments;
  va_start(arguments, format);
  (void)vfprintf(stderr, format, arguments);
  va_end(arguments);
  (void)fputc('\n', stderr);
  _Exit(EXIT_FAILURE);  // exit would shut CUDA down under any other thread
}

void check_status(int status, const char* call, const char* file, int line) {
  if (status != 0) stop("%s:%d: %s returned %d", file, line, call, status);
}

#if GNOMON_SUNDIALS_HAS_HANDLERS
// SUNDIALS does not survive every clone that fails, so running out of memory ends the program here.
static void stop_without_memory(int line, const char* function, const char* file,
                                const char* message, SUNErrCode code, void* data,
                                SUNContext sunctx) {
  (void)line, (void)file, (void)data, (void)sunctx;
  if (code == SUN_ERR_MEM_FAIL || code == SUN_ERR_MALLOC_FAIL)
    stop("%s: %s", function, message ? message : SUNGetErrMsg(code));
}
#endif

// ---- Set-up

bool is_set(const char* variable) {
  const char* value = getenv(variable);
  return value && value[0] != '\0';
}

GnomonBackend choose_backend(void) {
  // Every example has right-hand sides for both processors, so it may fall back on the CPU.
  if (!is_set("GNOMON_BACKEND")) CHECK(Gnomon_SetBackend(GNOMON_BACKEND_AUTO));
  SUNContext sunctx = new_context();
  N_Vector probe = new_vector(0, sunctx);
  const GnomonBackend backend = Gnomon_GetVectorBackend(probe);
  printf("Running on %s\n", is_on_gpu(probe) ? "the GPU (CUDA backend)" : "the CPU (host backend)");
  N_VDestroy(probe);
  CHECK(SUNContext_Free(&sunctx));
  return backend;
}

SUNContext new_context(void) {
  SUNContext sunctx = NULL;
  CHECK(SUNContext_Create(SUN_COMM_NULL, &sunctx));
#if GNOMON_SUNDIALS_HAS_HANDLERS
  CHECK(SUNContext_PushErrHandler(sunctx, stop_without_memory, NULL));
#endif
  return sunctx;
}

N_Vector new_vector(sunindextype length, SUNContext sunctx) {
  N_Vector v = N_VNew_Cuda(length, sunctx);
  if (!v) stop("cannot create a vector");
  return v;
}

void fill(N_Vector v, Formula* formula) {
  sunrealtype* values = is_on_gpu(v) ? N_VGetHostArrayPointer_Cuda(v) : Gnomon_BorrowDeviceArray(v);
  const size_t length = (size_t)N_VGetLength(v);
  for (size_t i = 0; i < length; i++) values[i] = (sunrealtype)formula(i);
  N_VCopyToDevice_Cuda(v);
}

// ---- Kernels

bool is_on_gpu(N_Vector v) { return Gnomon_GetVectorBackend(v) == GNOMON_BACKEND_CUDA; }

cudaStream_t stream_of(N_Vector v) {
  cudaStream_t stream = NULL;
  CHECK(Gnomon_GetStream(v, &stream));
  return stream;
}

int launch_result(cudaError_t error) {
  if (error == cudaSuccess) return 0;
  (void)fprintf(stderr, "cannot launch a kernel: %s\n", cudaGetErrorString(error));
  return -1;
}

// ---- Answers

bool verdict(const char* claim, bool holds) {
  printf("%s: %s\n", claim, holds ? "PASSED" : "FAILED");
  return holds;
}

double error_of_array(const sunrealtype* values, size_t length, Formula* exact) {
  double largest = 0;
  for (size_t i = 0; i < length; i++) {
    const double error = fabs((double)values[i] / exact(i) - 1);
    if (error > largest || isnan(error)) largest = error;  // fmax would drop a NaN
  }
  return largest;
}

static const sunrealtype* fetch(N_Vector v) {
  N_VCopyFromDevice_Cuda(v);
  CHECK(Gnomon_GetFailure(v));  // the copy has no status of its own
  return N_VGetHostArrayPointer_Cuda(v);
}

double error_of(N_Vector v, Formula* exact) {
  return error_of_array(fetch(v), (size_t)N_VGetLength(v), exact);
}

bool is_small(const char* name, double error, double allowed) {
  printf("Relative error %.1e, allowed %.0e, in ", error, allowed);
  return verdict(name, error <= allowed);
}

bool have_same_bits(N_Vector a, N_Vector b) {
  const size_t bytes = (size_t)N_VGetLength(a) * sizeof(sunrealtype);
  return N_VGetLength(a) == N_VGetLength(b) && memcmp(fetch(a), fetch(b), bytes) == 0;
}

uint64_t count_of(N_Vector v, GnomonCounter counter) {
  uint64_t value = 0;
  CHECK(Gnomon_GetCounter(v, counter, &value));
  return value;
}
