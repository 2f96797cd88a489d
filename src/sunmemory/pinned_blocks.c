#include "sunmemory/pinned_blocks.h"

#include <stdlib.h>

#include "runtime/device.h"
#include "runtime/host_memory.h"

static void free_block(void* block) {
  GN_DEVICE_GUARD(guard);
  gn_relax_capture(GN_ONLY_DEVICE, &guard);
  gn_unregister(block);
  free(block);
}

GnStatus gn_take_pinned_block(GnPinnedBlocks* blocks, void** block) {
  void* taken = NULL;
  for (size_t k = 0; !taken && k < GN_SPARE_BLOCKS; k++)
    taken = atomic_exchange(&blocks->spare[k], NULL);
  if (!taken && posix_memalign(&taken, GN_PINNED_BLOCK_BYTES, GN_PINNED_BLOCK_BYTES) != 0)
    return gn_failure(SUN_ERR_MALLOC_FAIL, "no host memory for a reduction's results");

  const GnStatus status =
      gn_is_pageable(taken) ? gn_register(taken, GN_PINNED_BLOCK_BYTES) : gn_ok();
  if (gn_failed(status))
    free(taken);
  else
    *block = taken;
  return status;
}

void gn_return_pinned_block(GnPinnedBlocks* blocks, void* block) {
  for (size_t k = 0; k < GN_SPARE_BLOCKS; k++) {
    void* vacant = NULL;
    if (atomic_compare_exchange_strong(&blocks->spare[k], &vacant, block)) return;
  }
  free_block(block);
}

void gn_free_pinned_blocks(GnPinnedBlocks* blocks) {
  for (size_t k = 0; k < GN_SPARE_BLOCKS; k++) {
    void* block = atomic_exchange(&blocks->spare[k], NULL);
    if (block) free_block(block);
  }
}
