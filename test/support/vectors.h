// Making vectors and looking into them, without the library's own copies.
#pragma once

#include "support/harness.h"

#ifdef __cplusplus
extern "C" {
#endif

// Memory in which this run's backend can compute.
Real* new_array(size_t length);
void free_array(Real* array);

// After all earlier work on any stream, and complete on return. `v` tells whose memory it is.
void copy_raw(N_Vector v, Real* to, const Real* from, size_t length);

void write_values(N_Vector v, const Real* values);
// The caller frees the result.
Real* read_values(N_Vector v);

// Fills v with start, start + step, ..., and returns it.
N_Vector fill_ramp(N_Vector v, Real start, Real step);
N_Vector new_ramp(sunindextype length, Real start, Real step);

void check_ramp(const char* file, int line, N_Vector v, Real start, Real step);
#define CHECK_RAMP(v, start, step) check_ramp(__FILE__, __LINE__, v, start, step)

void set_element(N_Vector v, size_t index, Real value);

// Either sign, with a magnitude from 0.5 to 2: no element is small enough to be dropped unseen.
Real random_value(void);

cudaStream_t new_stream(void);

N_VectorContent_Cuda content_of(N_Vector v);

typedef struct {
  unsigned long allocations, deallocations;
  size_t bytes, peak_bytes;
} Statistics;

Statistics statistics_of(SUNMemoryHelper helper, SUNMemoryType type);

uint64_t counter_of(N_Vector v, GnomonCounter counter);

// Destroys the vectors.
#define DESTROY(...)                                                                      \
  do {                                                                                    \
    N_Vector doomed[] = {__VA_ARGS__};                                                    \
    for (size_t each = 0; each < COUNT_OF(doomed); each++) N_VDestroy_Cuda(doomed[each]); \
  } while (0)

#ifdef __cplusplus
}
#endif
