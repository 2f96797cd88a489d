// The Gray-Scott system on a periodic unit square, on an m x m grid:
//
//   u' = Du laplacian(u) - u v^2 + F (1 - u)
//   v' = Dv laplacian(v) + u v^2 - (F + k) v
//
// A vector holds all of u, row by row, and then all of v.
#pragma once

#include <cuda_runtime.h>
#include <stddef.h>
#include <sundials/sundials_types.h>

#include "common/cpu_and_gpu.h"

#ifdef __cplusplus
extern "C" {
#endif

void set_initial_state(size_t m, sunrealtype* y);
void rates_on_cpu(size_t m, const sunrealtype* y, sunrealtype* rates);
cudaError_t rates_on_gpu(size_t m, const sunrealtype* y, sunrealtype* rates, cudaStream_t stream);

#ifdef __cplusplus
}
#endif

CPU_AND_GPU sunrealtype laplacian(size_t m, const sunrealtype* field, size_t i, size_t j) {
  const sunrealtype* row = field + j * m;
  const sunrealtype across = row[i == 0 ? m - 1 : i - 1] + row[i == m - 1 ? 0 : i + 1];
  const sunrealtype along =
      field[(j == 0 ? m - 1 : j - 1) * m + i] + field[(j == m - 1 ? 0 : j + 1) * m + i];
  const size_t cells = m * m;
  return (across + along - 4 * row[i]) * (sunrealtype)cells;
}

CPU_AND_GPU void rates_at(size_t m, const sunrealtype* y, size_t i, size_t j, sunrealtype* rates) {
  const sunrealtype du = SUN_RCONST(2e-5);
  const sunrealtype dv = SUN_RCONST(1e-5);
  const sunrealtype feed = SUN_RCONST(0.04);
  const sunrealtype kill = SUN_RCONST(0.06);
  const size_t u = j * m + i;
  const size_t v = u + m * m;
  const sunrealtype reaction = y[u] * y[v] * y[v];
  rates[u] = du * laplacian(m, y, i, j) - reaction + feed * (1 - y[u]);
  rates[v] = dv * laplacian(m, y + m * m, i, j) + reaction - (feed + kill) * y[v];
}
