// A block-diagonal matrix as plain data. C and CUDA can both read this header.
#pragma once

#include <gnomon/blocks.h>

#include "common/status.h"
#include "nvector/cuda/ir/work.h"
#include "runtime/launch.h"

// Dense blocks are stored by columns, one after another. If `values` is NULL, the struct describes
// only a shape.
typedef struct {
  GnReal* values;
  size_t count, rows, columns;
  GnomonOrder order;  // of the vectors
} GnBlocks;

GN_INLINE size_t gn_block_size(const GnBlocks* blocks) { return blocks->rows * blocks->columns; }
GN_INLINE size_t gn_value_count(const GnBlocks* blocks) {
  return blocks->count * gn_block_size(blocks);
}
GN_INLINE size_t gn_row_count(const GnBlocks* blocks) { return blocks->count * blocks->rows; }
GN_INLINE GnReal* gn_block_at(const GnBlocks* blocks, size_t block) {
  return blocks->values + block * gn_block_size(blocks);
}

// The elements of a vector that belong to one block. Element i of them is at first + i * stride.
typedef struct {
  size_t first, stride;
} GnSegment;

GN_INLINE GnSegment gn_segment(const GnBlocks* blocks, size_t block, size_t elements) {
  const bool by_cell = blocks->order == GNOMON_ORDER_BY_CELL;
  const GnSegment segment = {by_cell ? block * elements : block, by_cell ? 1 : blocks->count};
  return segment;
}

GN_INLINE size_t gn_element(GnSegment segment, size_t i) {
  return segment.first + i * segment.stride;
}

// One value of c A + I.
GN_INLINE GnReal gn_scale_add_identity(GnReal c, GnReal value, bool on_diagonal) {
  return on_diagonal ? GN_MATH(fma)(c, value, (GnReal)1) : c * value;
}
