#include "common/launch.cuh"
#include "plate.h"

namespace {

__global__ void rates_kernel(Strip strip) {
  if (item_index() < strip.points) find_rate(strip, item_index());
}

}  // namespace

cudaError_t rates_on_gpu(Strip strip, cudaStream_t stream) {
  return launch(rates_kernel, strip.points, stream, strip);
}
