// A sparse block-diagonal matrix as plain data, and the formulas of its operations. C and CUDA can
// both read this header.
#pragma once

#include "nvector/cuda/ir/map_formulas.h"
#include "sunmatrix/blocks.h"

// All blocks share one pattern, in compressed rows that count from 0. Value p of block k is at
// k * entries + p.
typedef struct {
  size_t count, rows, columns, entries;
  GnReal* values;
  int* starts;   // rows + 1
  int* indices;  // the column of each entry

  // The value of every entry on the diagonal that the pattern leaves out. Only adding the identity
  // can make it differ from 0, and that changes all such entries alike.
  GnReal missing_diagonal;
} GnSparseBlocks;

typedef enum {
  GN_SPARSE_ASSIGN,              // a = b, with zeros beyond b's entries; b may have none
  GN_SPARSE_SCALE_ADD,           // a = c a + b
  GN_SPARSE_SCALE_ADD_IDENTITY,  // a = c a + I
  GN_SPARSE_PRODUCT,             // z = a x
  GN_SPARSE_EXPAND               // z = a, as dense blocks
} GnSparseOperation;

typedef struct {
  GnSparseOperation operation;
  GnSparseBlocks a, b;
  GnReal c;
  bool keeps_pattern;  // in an assignment
  const GnReal* x;
  GnReal* z;
} GnSparseWork;

// An item is a value or a row, depending on the operation. An assignment also writes the pattern,
// so it has at least an item for each row start.
GN_INLINE size_t gn_sparse_items(const GnSparseWork* work) {
  const GnSparseBlocks* a = &work->a;
  if (work->operation == GN_SPARSE_ASSIGN)
    return gn_clamp_size(a->count * a->entries, a->rows + 1, SIZE_MAX);
  return a->count * (work->operation == GN_SPARSE_SCALE_ADD ? a->entries : a->rows);
}

GN_INLINE void gn_sparse_assign(const GnSparseWork* work, size_t i) {
  const GnSparseBlocks* a = &work->a;
  const GnSparseBlocks* b = &work->b;
  if (i < a->count * a->entries) a->values[i] = i < b->count * b->entries ? b->values[i] : 0;
  if (work->keeps_pattern) return;
  if (i <= a->rows) a->starts[i] = b->starts != NULL ? b->starts[i] : 0;
  if (i < a->entries) a->indices[i] = i < b->entries ? b->indices[i] : 0;
}

// Whether a row's entries all lie within the matrix. The host does not check the pattern before a
// product, nor a fixed pattern more than once, so every formula that follows the pattern calls this
// first. An invalid row gives NaN.
GN_INLINE bool gn_is_valid_row(const GnSparseBlocks* a, size_t row) {
  const size_t end = (size_t)a->starts[row + 1];
  if (a->starts[0] != 0 || (size_t)a->starts[row] > end || end > a->entries) return false;
  for (size_t p = (size_t)a->starts[row]; p < end; p++)
    if ((size_t)a->indices[p] >= a->columns) return false;
  return true;
}

// The first entry of a valid row that is on the diagonal, or -1. Duplicate entries add up.
GN_INLINE int gn_diagonal_entry(const GnSparseBlocks* a, size_t row) {
  for (int p = a->starts[row]; p < a->starts[row + 1]; p++)
    if ((size_t)a->indices[p] == row) return p;
  return -1;
}

GN_INLINE bool gn_lacks_diagonal(const GnSparseBlocks* a, size_t row) {
  return row < a->columns && gn_diagonal_entry(a, row) < 0;
}

GN_INLINE GnReal gn_sparse_row_times(const GnSparseBlocks* a, size_t block, size_t row,
                                     const GnReal* x) {
  if (!gn_is_valid_row(a, row)) return (GnReal)NAN;
  const GnReal* values = a->values + block * a->entries;
  x += block * a->columns;
  GnReal sum =
      a->missing_diagonal != 0 && gn_lacks_diagonal(a, row) ? a->missing_diagonal * x[row] : 0;
  for (int p = a->starts[row]; p < a->starts[row + 1]; p++)
    sum = GN_MATH(fma)(values[p], x[a->indices[p]], sum);
  return sum;
}

// A row that is not valid is left alone, since any use of it gives NaN.
GN_INLINE void gn_sparse_shift_row(const GnSparseWork* work, size_t block, size_t row) {
  const GnSparseBlocks* a = &work->a;
  if (!gn_is_valid_row(a, row)) return;
  GnReal* values = a->values + block * a->entries;
  const int diagonal = gn_diagonal_entry(a, row);
  for (int p = a->starts[row]; p < a->starts[row + 1]; p++)
    values[p] = gn_scale_add_identity(work->c, values[p], p == diagonal);
}

GN_INLINE void gn_sparse_expand_row(const GnSparseWork* work, size_t block, size_t row) {
  const GnSparseBlocks* a = &work->a;
  GnReal* dense = work->z + block * a->rows * a->columns + row;
  const bool valid = gn_is_valid_row(a, row);
  for (size_t j = 0; j < a->columns; j++) dense[j * a->rows] = valid ? 0 : (GnReal)NAN;
  if (!valid) return;
  if (gn_lacks_diagonal(a, row)) dense[row * a->rows] = a->missing_diagonal;
  for (int p = a->starts[row]; p < a->starts[row + 1]; p++)
    dense[(size_t)a->indices[p] * a->rows] += a->values[block * a->entries + (size_t)p];
}

GN_INLINE void gn_sparse_at(const GnSparseWork* work, size_t i) {
  const GnSparseBlocks* a = &work->a;
  switch (work->operation) {
  case GN_SPARSE_ASSIGN: gn_sparse_assign(work, i); break;
  case GN_SPARSE_SCALE_ADD:
    a->values[i] = gn_map(GN_LINEAR_SUM, work->c, a->values[i], 1, work->b.values[i]);
    break;
  case GN_SPARSE_SCALE_ADD_IDENTITY: gn_sparse_shift_row(work, i / a->rows, i % a->rows); break;
  case GN_SPARSE_PRODUCT:
    work->z[i] = gn_sparse_row_times(a, i / a->rows, i % a->rows, work->x);
    break;
  case GN_SPARSE_EXPAND: gn_sparse_expand_row(work, i / a->rows, i % a->rows); break;
  }
}

// ---- Backends

GN_BEGIN_C
GnStatus gn_cuda_run_sparse(const GnSparseWork* work, cudaStream_t stream);
GnStatus gn_host_run_sparse(const GnSparseWork* work);
GN_END_C
