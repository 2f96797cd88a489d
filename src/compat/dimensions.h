// The size getters of SUNDIALS's modules, whose types may be too narrow for a large matrix.
#pragma once

#include "common/report.h"

typedef struct {
  size_t blocks, rows, columns, entries;  // the last three are of one block
} GnDimensions;

enum { GN_BLOCKS = 1, GN_ROWS = 2, GN_COLUMNS = 4, GN_ENTRIES = 8 };

// The product of the chosen dimensions, or -1 after reporting that it exceeds `limit`.
static inline int64_t gn_size_of(GnDimensions d, unsigned chosen, int64_t limit,
                                 const char* function, SUNContext sunctx) {
  const size_t size = (chosen & GN_BLOCKS ? d.blocks : 1) * (chosen & GN_ROWS ? d.rows : 1) *
                      (chosen & GN_COLUMNS ? d.columns : 1) * (chosen & GN_ENTRIES ? d.entries : 1);
  if (size <= (size_t)limit) return (int64_t)size;
  gn_report(sunctx, function, SUN_ERR_ARG_OUTOFRANGE, "%zu does not fit in the type of the result",
            size);
  return -1;
}
