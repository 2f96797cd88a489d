// The heat equation u' = laplacian(u) on the unit square, with u = 0 on its edge, on SIDE x SIDE
// inner points. Each rank has a strip of whole rows.
#pragma once

#include <cuda_runtime.h>
#include <stddef.h>
#include <sundials/sundials_types.h>

#include "common/cpu_and_gpu.h"

enum { SIDE = 12, COUPLING = (SIDE + 1) * (SIDE + 1) };  // 1 / h^2

typedef struct {
  size_t points;
  const sunrealtype* u;
  const sunrealtype* halo;  // the row before the strip, and the row after it
  sunrealtype* rate;
} Strip;

#ifdef __cplusplus
extern "C" {
#endif

cudaError_t rates_on_gpu(Strip strip, cudaStream_t stream);

#ifdef __cplusplus
}
#endif

CPU_AND_GPU void find_rate(Strip s, size_t point) {
  const size_t column = point % SIDE;
  const sunrealtype left = column > 0 ? s.u[point - 1] : 0;
  const sunrealtype right = column + 1 < SIDE ? s.u[point + 1] : 0;
  const sunrealtype before = point >= SIDE ? s.u[point - SIDE] : s.halo[column];
  const sunrealtype after = point + SIDE < s.points ? s.u[point + SIDE] : s.halo[SIDE + column];
  s.rate[point] = (sunrealtype)COUPLING * (left + right + before + after - 4 * s.u[point]);
}
