#include "support/vectors.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

Real* new_array(size_t length) {
  void* array = NULL;
  if (on_gpu())
    CHECK_OK(cudaMalloc(&array, length * sizeof(Real)));
  else
    array = malloc(length * sizeof(Real));
  CHECK(array);
  return array;
}

void free_array(Real* array) {
  if (on_gpu())
    CHECK_OK(cudaFree(array));
  else
    free(array);
}

void copy_raw(N_Vector v, Real* to, const Real* from, size_t length) {
  if (length == 0) return;
  if (Gnomon_GetVectorBackend(v) == GNOMON_BACKEND_HOST) {
    memcpy(to, from, length * sizeof(Real));
    return;
  }
  CHECK_OK(cudaDeviceSynchronize());
  CHECK_OK(cudaMemcpy(to, from, length * sizeof(Real), cudaMemcpyDefault));
  CHECK_OK(cudaDeviceSynchronize());
}

N_VectorContent_Cuda content_of(N_Vector v) { return v->content; }

static size_t length_of(N_Vector v) { return (size_t)content_of(v)->length; }

static Real* new_values(N_Vector v) {
  Real* values = calloc(length_of(v) + 1, sizeof(Real));
  CHECK(values);
  return values;
}

void write_values(N_Vector v, const Real* values) {
  copy_raw(v, Gnomon_BorrowDeviceArray(v), values, length_of(v));
}

Real* read_values(N_Vector v) {
  Real* values = new_values(v);
  copy_raw(v, values, Gnomon_BorrowDeviceArray(v), length_of(v));
  return values;
}

N_Vector fill_ramp(N_Vector v, Real start, Real step) {
  CHECK(v);
  Real* values = new_values(v);
  for (size_t i = 0; i < length_of(v); i++) values[i] = start + (Real)i * step;
  write_values(v, values);
  free(values);
  return v;
}

N_Vector new_ramp(sunindextype length, Real start, Real step) {
  return fill_ramp(N_VNew_Cuda(length, sunctx), start, step);
}

void check_ramp(const char* file, int line, N_Vector v, Real start, Real step) {
  Real* values = read_values(v);
  for (size_t i = 0; i < length_of(v); i++) {
    const Real expected = start + (Real)i * step;
    if (values[i] != expected)
      fail(file, line, "expected element %zu to be %.17g, but it is %.17g", i, (double)expected,
           (double)values[i]);
  }
  free(values);
}

void set_element(N_Vector v, size_t index, Real value) {
  copy_raw(v, Gnomon_BorrowDeviceArray(v) + index, &value, 1);
}

Real random_value(void) {
  const uint64_t bits = random_bits();
  const Real magnitude = (Real)(0.5 + 1.5 * (double)(bits >> 11) * 0x1p-53);
  return bits & 1 ? magnitude : -magnitude;
}

cudaStream_t new_stream(void) {
  cudaStream_t stream = NULL;
  CHECK_OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return stream;
}

Statistics statistics_of(SUNMemoryHelper helper, SUNMemoryType type) {
  Statistics s;
  CHECK_OK(SUNMemoryHelper_GetAllocStats_Cuda(helper, type, &s.allocations, &s.deallocations,
                                              &s.bytes, &s.peak_bytes));
  return s;
}

uint64_t counter_of(N_Vector v, GnomonCounter counter) {
  uint64_t value = 0;
  CHECK_OK(Gnomon_GetCounter(v, counter, &value));
  return value;
}
