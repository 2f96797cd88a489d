// Vectors on streams of their own, for the tests of ordering and of graph capture.
#pragma once

#include "support/user_code.h"
#include "support/vectors.h"

enum { N = 5000 };

// Its first reduction is behind it, since allocating the workspace may wait for the whole device.
static inline N_Vector new_on(cudaStream_t stream, Real value) {
  N_Vector v = new_ramp(N, value, 0);
  CHECK_OK(Gnomon_SetStream(v, stream));
  CHECK_EQ(N_VMin(v), value);
  return v;
}

// It holds ones, and is not shared.
static inline N_Vector new_deferred_clone(cudaStream_t stream) {
  N_Vector root = new_on(stream, 0);
  CHECK_OK(Gnomon_SetDeferred(root, SUNTRUE));
  N_Vector clone = fill_ramp(N_VClone(root), 1, 0);
  DESTROY(root);
  return clone;
}

// Waits for the vector's own stream alone.
static inline Real last_of(N_Vector v) {
  N_VCopyFromDevice_Cuda(v);
  return N_VGetArrayPointer(v)[N - 1];
}

// Waits for this stream alone.
static inline Real last_in(const Real* array, cudaStream_t stream) {
  Real last = 0;
  CHECK_OK(cudaMemcpyAsync(&last, array + N - 1, sizeof last, cudaMemcpyDefault, stream));
  CHECK_OK(cudaStreamSynchronize(stream));
  return last;
}
