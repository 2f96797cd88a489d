#include "common/launch.cuh"
#include "reactions.h"

namespace {

__global__ void react_kernel(size_t cells, const sunrealtype* k, const sunrealtype* y,
                             sunrealtype* rate) {
  if (item_index() < cells) react_in(item_index(), k, y, rate);
}

__global__ void invert_kernel(size_t cells, const sunrealtype* k, sunrealtype gamma,
                              const sunrealtype* r, sunrealtype* z) {
  if (item_index() < cells) invert_in(item_index(), k, gamma, r, z);
}

}  // namespace

cudaError_t react_on_gpu(size_t cells, const sunrealtype* k, const sunrealtype* y,
                         sunrealtype* rate, cudaStream_t stream) {
  return launch(react_kernel, cells, stream, cells, k, y, rate);
}

cudaError_t invert_on_gpu(size_t cells, const sunrealtype* k, sunrealtype gamma,
                          const sunrealtype* r, sunrealtype* z, cudaStream_t stream) {
  return launch(invert_kernel, cells, stream, cells, k, gamma, r, z);
}
