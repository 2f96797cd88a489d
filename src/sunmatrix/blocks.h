// A block-diagonal matrix as plain data, and its formulas. C and CUDA can both read this header.
#pragma once

#include <gnomon/blocks.h>

#include "common/status.h"
#include "runtime/launch.h"

// Each block is stored by columns, and one block follows another.
typedef struct {
  GnReal* values;
  size_t count, rows, columns;
  GnomonOrder order;  // of the vectors
} GnBlocks;

GN_INLINE size_t gn_block_size(const GnBlocks* blocks) { return blocks->rows * blocks->columns; }
GN_INLINE size_t gn_value_count(const GnBlocks* blocks) {
  return blocks->count * gn_block_size(blocks);
}
GN_INLINE GnReal* gn_block_at(const GnBlocks* blocks, size_t block) {
  return blocks->values + block * gn_block_size(blocks);
}

// One block's elements of a vector: number i is at first + i * stride.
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

// ---- A = c A + I

GN_INLINE GnReal gn_scale_add_identity(GnReal c, GnReal value, bool on_diagonal) {
  return on_diagonal ? GN_MATH(fma)(c, value, (GnReal)1) : c * value;
}

// ---- y = A x, or the same with the transpose of A

typedef struct {
  GnBlocks blocks;
  bool transposed;
  const GnReal* x;
  GnReal* y;
} GnProduct;

// How many elements of x and of y belong to one block.
GN_INLINE size_t gn_product_inputs(const GnProduct* product) {
  return product->transposed ? product->blocks.rows : product->blocks.columns;
}
GN_INLINE size_t gn_product_outputs(const GnProduct* product) {
  return product->transposed ? product->blocks.columns : product->blocks.rows;
}

// Computes one block's element i of y. The terms are added in order on every backend.
GN_INLINE void gn_multiply_row(const GnProduct* product, size_t block, size_t i) {
  const GnBlocks* blocks = &product->blocks;
  const GnReal* row = gn_block_at(blocks, block) + i * (product->transposed ? blocks->rows : 1);
  const size_t stride = product->transposed ? 1 : blocks->rows;
  const GnSegment x = gn_segment(blocks, block, gn_product_inputs(product));
  GnReal sum = 0;
  for (size_t j = 0; j < gn_product_inputs(product); j++)
    sum = GN_MATH(fma)(row[j * stride], product->x[gn_element(x, j)], sum);
  product->y[gn_element(gn_segment(blocks, block, gn_product_outputs(product)), i)] = sum;
}
