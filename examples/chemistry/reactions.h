// A chain of first-order reactions, in each of many cells:
//
//   fuel -> radical -> intermediate -> (product)
//
// Species s decays into the next at the rate k[s] y[s]. A vector holds one cell after another, and
// the rate constants k are laid out alike.
#pragma once

#include <cuda_runtime.h>
#include <stddef.h>
#include <sundials/sundials_types.h>

#include "common/cpu_and_gpu.h"

enum { SPECIES = 3 };

#ifdef __cplusplus
extern "C" {
#endif

cudaError_t react_on_gpu(size_t cells, const sunrealtype* k, const sunrealtype* y,
                         sunrealtype* rate, cudaStream_t stream);
cudaError_t invert_on_gpu(size_t cells, const sunrealtype* k, sunrealtype gamma,
                          const sunrealtype* r, sunrealtype* z, cudaStream_t stream);

#ifdef __cplusplus
}
#endif

CPU_AND_GPU void react_in(size_t cell, const sunrealtype* k, const sunrealtype* y,
                          sunrealtype* rate) {
  sunrealtype made = 0;
  for (size_t i = cell * SPECIES; i < (cell + 1) * SPECIES; i++) {
    const sunrealtype lost = k[i] * y[i];
    rate[i] = made - lost;
    made = lost;
  }
}

// Solves (I - gamma J) z = r. A chain's Jacobian is triangular, so one pass does it.
CPU_AND_GPU void invert_in(size_t cell, const sunrealtype* k, sunrealtype gamma,
                           const sunrealtype* r, sunrealtype* z) {
  sunrealtype made = 0;
  for (size_t i = cell * SPECIES; i < (cell + 1) * SPECIES; i++) {
    z[i] = (r[i] + gamma * made) / (1 + gamma * k[i]);
    made = k[i] * z[i];
  }
}
