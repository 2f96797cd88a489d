// Checking a sparse matrix's pattern on the host.
#include <stdlib.h>
#include <string.h>

#include "sunmatrix/sparse/sparse.h"

static void free_pattern(const GnSparseBlocks* pattern) { free(pattern->starts); }

// Gives `pattern` the matrix's sizes and a copy of its pattern, which free_pattern frees.
static bool fetch(GnCall* call, const GnSparse* sparse, GnSparseBlocks* pattern) {
  const GnSparseBlocks* a = &sparse->arrays;
  *pattern = (GnSparseBlocks){a->count, a->rows, a->columns, a->entries,
                              .starts = calloc(a->rows + 1 + a->entries, sizeof(int))};
  if (!pattern->starts) {
    call->status = gn_failure(SUN_ERR_MALLOC_FAIL, "no host memory to check the matrix's pattern");
    return false;
  }
  pattern->indices = pattern->starts + a->rows + 1;
  if (gn_call_may_wait(call)) gn_copy_sparse_arrays(call, sparse, false, *pattern);
  return !gn_failed(call->status);
}

static void check_row(GnCall* call, const GnSparseBlocks* pattern, size_t row,
                      bool needs_diagonal) {
  const int start = pattern->starts[row];
  const int end = pattern->starts[row + 1];
  if (start < 0 || start > end || (size_t)end > pattern->entries) {
    gn_call_refuse(call, SUN_ERR_ARG_OUTOFRANGE,
                   "row %zu of the pattern runs from entry %d to %d, of %zu", row, start, end,
                   pattern->entries);
    return;
  }
  bool lacks_diagonal = needs_diagonal && row < pattern->columns;
  for (int p = start; p < end; p++) {
    if ((size_t)pattern->indices[p] == row) lacks_diagonal = false;
    if ((size_t)pattern->indices[p] < pattern->columns) continue;
    gn_call_refuse(call, SUN_ERR_ARG_OUTOFRANGE, "row %zu of the pattern has column %d, of %zu",
                   row, pattern->indices[p], pattern->columns);
    return;
  }
  if (lacks_diagonal)
    gn_call_refuse(call, SUN_ERR_ARG_INCOMPATIBLE,
                   "row %zu of the pattern has no entry on the diagonal", row);
}

// NOLINTBEGIN(clang-analyzer-unix.Malloc): it misses cleanups
bool gn_check_pattern(GnCall* call, GnSparse* sparse, bool needs_diagonal) {
  GnSparseBlocks pattern GN_CLEANUP(free_pattern) = {0};
  if (!fetch(call, sparse, &pattern)) return false;
  for (size_t row = 0; row < pattern.rows && !gn_failed(call->status); row++)
    check_row(call, &pattern, row, needs_diagonal);
  return !gn_failed(call->status);
}

bool gn_compare_patterns(GnCall* call, GnSparse* a, const GnSparse* b) {
  GnSparseBlocks one GN_CLEANUP(free_pattern) = {0};
  GnSparseBlocks other GN_CLEANUP(free_pattern) = {0};
  if (!fetch(call, a, &one) || !fetch(call, b, &other)) return false;
  const size_t used = gn_min_size((size_t)one.starts[one.rows], one.entries);
  if (one.entries != other.entries ||
      memcmp(one.starts, other.starts, (one.rows + 1 + used) * sizeof(int)) != 0)
    gn_call_refuse(call, SUN_ERR_ARG_INCOMPATIBLE, "the two matrices have different patterns");
  return !gn_failed(call->status);
}
// NOLINTEND(clang-analyzer-unix.Malloc)
