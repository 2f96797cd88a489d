// The summation tree: the order in which a reduction combines its values. Both backends follow it,
// so they give the same bits. It depends on the length and the block size alone. Changing a number
// here changes results.
//
// A pack is 16 bytes of consecutive elements, its items. A row is one pack for each thread of a
// block, and a tile is GN_TILE_ROWS rows. Tile k belongs to virtual block k modulo the number of
// virtual blocks, and real blocks or CPU threads work through those. Each of the four stages starts
// from the identity:
//   1. within a tile, each item of a thread's pack accumulates down the rows;
//   2. a thread joins its items pairwise, and accumulates that value over its tiles;
//   3. the threads of a virtual block join pairwise, neighbours first, into its partial;
//   4. thread t accumulates partials t, t + threads, ..., and stage 3 joins the threads again.
#pragma once

#include "runtime/launch.h"

enum {
  GN_PACK_BYTES = 16,
  GN_PACK_ITEMS = GN_PACK_BYTES / sizeof(GnReal),
  GN_TILE_ROWS = 4,              // 64 bytes in flight per thread and operand
  GN_MAX_VIRTUAL_BLOCKS = 1056,  // 8 for each of an H100's 132 multiprocessors

  // The block limit of reductions, which spill under the 64 registers that 1024 threads
  // would leave them. It limits the tree too.
  GN_MAX_HEAVY_THREADS = 512
};

GN_TRAIT size_t gn_tile_length(size_t threads) { return threads * GN_PACK_ITEMS * GN_TILE_ROWS; }

GN_TRAIT size_t gn_virtual_blocks(size_t length, size_t threads) {
  return gn_min_size(gn_divide_up(length, gn_tile_length(threads)), GN_MAX_VIRTUAL_BLOCKS);
}
