// Checking a sparse matrix's pattern on the host.
#include <stdlib.h>
#include <string.h>

#include "sunmatrix/sparse/sparse.h"

GnPattern gn_new_pattern(void) {
  static _Atomic uint64_t latest;
  return (GnPattern){.id = atomic_fetch_add_explicit(&latest, 1, memory_order_relaxed) + 1};
}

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

static void refuse_row(GnCall* call, const GnSparseBlocks* pattern, size_t row) {
  const int start = pattern->starts[row];
  const int end = pattern->starts[row + 1];
  if (pattern->starts[0] != 0) {
    gn_call_refuse(call, SUN_ERR_ARG_OUTOFRANGE,
                   "the pattern's row starts must count from 0, but the first is %d",
                   pattern->starts[0]);
  } else if (start > end || (size_t)end > pattern->entries) {
    gn_call_refuse(call, SUN_ERR_ARG_OUTOFRANGE,
                   "row %zu of the pattern runs from entry %d to %d, of %zu", row, start, end,
                   pattern->entries);
  } else {
    int p = start;
    while ((size_t)pattern->indices[p] < pattern->columns) p++;
    gn_call_refuse(call, SUN_ERR_ARG_OUTOFRANGE, "row %zu of the pattern has column %d, of %zu",
                   row, pattern->indices[p], pattern->columns);
  }
}

// NOLINTBEGIN(clang-analyzer-unix.Malloc): it misses cleanups
bool gn_check_pattern(GnCall* call, GnSparse* sparse) {
  if (sparse->has_fixed_pattern && sparse->pattern.is_checked) return true;
  GnSparseBlocks pattern GN_CLEANUP(free_pattern) = {0};
  if (!fetch(call, sparse, &pattern)) return false;
  bool lacks_diagonal = false;
  for (size_t row = 0; row < pattern.rows; row++) {
    if (!gn_is_valid_row(&pattern, row)) {
      refuse_row(call, &pattern, row);
      return false;
    }
    lacks_diagonal = lacks_diagonal || gn_lacks_diagonal(&pattern, row);
  }
  sparse->pattern.is_checked = true;
  sparse->pattern.lacks_diagonal = lacks_diagonal;
  return true;
}

static bool are_known_to_be_equal(const GnSparse* a, const GnSparse* b) {
  return a->has_fixed_pattern && b->has_fixed_pattern && a->arrays.entries == b->arrays.entries &&
         (a->pattern.id == b->pattern.id || a->pattern.same_as == b->pattern.id);
}

bool gn_compare_patterns(GnCall* call, GnSparse* a, const GnSparse* b) {
  if (are_known_to_be_equal(a, b)) return true;
  GnSparseBlocks one GN_CLEANUP(free_pattern) = {0};
  GnSparseBlocks other GN_CLEANUP(free_pattern) = {0};
  if (!fetch(call, a, &one) || !fetch(call, b, &other)) return false;
  const size_t used = gn_min_size((size_t)one.starts[one.rows], one.entries);
  if (one.entries != other.entries ||
      memcmp(one.starts, other.starts, (one.rows + 1 + used) * sizeof(int)) != 0) {
    gn_call_refuse(call, SUN_ERR_ARG_INCOMPATIBLE, "the two matrices have different patterns");
    return false;
  }
  a->pattern.same_as = b->pattern.id;
  return true;
}
// NOLINTEND(clang-analyzer-unix.Malloc)
