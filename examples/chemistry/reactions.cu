#include "common/launch.cuh"
#include "reactions.h"

namespace {

__global__ void react_kernel(const Kinetics kinetics) {
  if (item_index() < kinetics.cells) react_in(item_index(), &kinetics);
}

}  // namespace

cudaError_t react_on_gpu(Kinetics kinetics, cudaStream_t stream) {
  return launch(react_kernel, kinetics.cells, stream, kinetics);
}
