// The heat equation on the unit square, on a grid of SIDE x SIDE points stored row by row:
//
//   0 = u' - laplacian(u)    inside
//   0 = u - (1 + x)          on the edge
#pragma once

#include <cuda_runtime.h>
#include <stdbool.h>
#include <stddef.h>
#include <sundials/sundials_types.h>

#include "common/cpu_and_gpu.h"

enum { SIDE = 13, POINTS = SIDE * SIDE, INTERVALS = SIDE - 1 };
enum { COUPLING = INTERVALS * INTERVALS };  // 1 / h^2

#ifdef __cplusplus
extern "C"
#endif
    cudaError_t
    residual_on_gpu(const sunrealtype* u, const sunrealtype* rate, sunrealtype* residual,
                    cudaStream_t stream);

CPU_AND_GPU bool is_inside(size_t point) {
  const size_t column = point % SIDE;
  const size_t row = point / SIDE;
  return column > 0 && column < INTERVALS && row > 0 && row < INTERVALS;
}

// The temperature at which the edge is held, and to which the inside settles.
CPU_AND_GPU sunrealtype steady(size_t point) {
  return 1 + (sunrealtype)(point % SIDE) / (sunrealtype)INTERVALS;
}

CPU_AND_GPU sunrealtype residual_at(size_t point, const sunrealtype* u, const sunrealtype* rate) {
  if (!is_inside(point)) return u[point] - steady(point);
  const sunrealtype neighbours = u[point - 1] + u[point + 1] + u[point - SIDE] + u[point + SIDE];
  return rate[point] - (sunrealtype)COUPLING * (neighbours - 4 * u[point]);
}
