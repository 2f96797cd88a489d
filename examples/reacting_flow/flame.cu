#include "common/launch.cuh"
#include "flame.h"

namespace {

__global__ void flame_kernel(const Strip strip) {
  if (item_index() < strip.rows * strip.side) find_rates(&strip, item_index());
}

}  // namespace

cudaError_t rates_on_gpu(Strip strip, cudaStream_t stream) {
  return launch(flame_kernel, strip.rows * strip.side, stream, strip);
}
