#include "common/launch.cuh"
#include "plate.h"

namespace {

__global__ void residual_kernel(const sunrealtype* u, const sunrealtype* rate,
                                sunrealtype* residual) {
  const size_t point = item_index();
  if (point < POINTS) residual[point] = residual_at(point, u, rate);
}

}  // namespace

cudaError_t residual_on_gpu(const sunrealtype* u, const sunrealtype* rate, sunrealtype* residual,
                            cudaStream_t stream) {
  return launch(residual_kernel, POINTS, stream, u, rate, residual);
}
