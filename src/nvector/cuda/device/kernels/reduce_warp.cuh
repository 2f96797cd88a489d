// The warp layer. All 32 threads call it, and the first holds the result.
#pragma once

#include "nvector/cuda/device/kernels/partials.cuh"
#include "runtime/launch.h"

namespace gn {

// Joins the first `width` threads pairwise, neighbours first, which keeps them in order. If width
// is not a power of two, the threads after them must hold the identity.
template <typename P>
GN_DEVICE P warp_reduce(P partials, unsigned width = GN_WARP) {
#pragma unroll
  for (unsigned distance = 1; distance < GN_WARP; distance *= 2) {
    if (distance >= width) break;
    partials.join(P::from(
        [&](unsigned j) { return __shfl_down_sync(kWholeWarp, partials.value[j], distance); }));
  }
  return partials;
}

}  // namespace gn
