// Small blocks of mapped pinned memory that a pool helper keeps for reuse. Every new solver needs
// one for the results of its reductions, and pinning or unpinning memory stalls the whole device.
//
// The blocks are the library's own memory, registered with CUDA. cudaDeviceReset would free memory
// from cudaMallocHost under the helper, but it only unregisters these.
#pragma once

#include <stdatomic.h>

#include "common/status.h"

enum { GN_PINNED_BLOCK_BYTES = 4096, GN_SPARE_BLOCKS = 64 };

// Zeroed, it is empty. Any number of threads may use it.
typedef struct GnPinnedBlocks {
  _Atomic(void*) spare[GN_SPARE_BLOCKS];
} GnPinnedBlocks;

GnStatus gn_take_pinned_block(GnPinnedBlocks* blocks, void** block);

// The device must have finished with the block.
void gn_return_pinned_block(GnPinnedBlocks* blocks, void* block);

void gn_free_pinned_blocks(GnPinnedBlocks* blocks);
