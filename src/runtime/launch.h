// What a policy asks of the CUDA backend for one call.
#pragma once

#include <gnomon/gnomon.h>

#include "common/portable.h"

enum { GN_WARP = 32, GN_MAX_THREADS = 1024 };

// The block size of both default policies. The summation tree depends on it, so changing it changes
// results.
enum { GN_DEFAULT_THREADS = 256 };

typedef struct {
  cudaStream_t stream;
  size_t threads;     // 1 to GN_MAX_THREADS
  size_t max_blocks;  // at least 1
  GnomonBlockAlgorithm block_algorithm;
  GnomonGridAlgorithm grid_algorithm;
} GnLaunch;

// For work that is not over a vector's elements, and so follows no policy.
static inline GnLaunch gn_unlimited_launch(cudaStream_t stream) {
  const GnLaunch launch = {stream, GN_DEFAULT_THREADS, SIZE_MAX, GNOMON_BLOCK_SHUFFLE,
                           GNOMON_GRID_ORDERED};
  return launch;
}
