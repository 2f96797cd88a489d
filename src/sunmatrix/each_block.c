#include "sunmatrix/each_block.h"

#include "nvector/cuda/host/threads.h"

void gn_share_blocks(const GnBlocks* blocks, GnBlockRange* range, const void* work) {
  const size_t worthwhile =
      gn_value_count(blocks) / ((size_t)GN_HOST_TILES_PER_THREAD * GN_HOST_TILE);
  const size_t parts =
      gn_min_size(gn_min_size(worthwhile, blocks->count), (size_t)gn_host_threads());
  if (parts <= 1) {
    range(work, 0, blocks->count);
    return;
  }
#pragma omp parallel for schedule(static) num_threads((int)parts)
  for (size_t part = 0; part < parts; part++)
    range(work, blocks->count * part / parts, blocks->count * (part + 1) / parts);
}
