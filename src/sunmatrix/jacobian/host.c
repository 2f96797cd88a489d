// The stages of the Jacobian on the host backend.
#include "sunmatrix/each_block.h"
#include "sunmatrix/jacobian/formulas.h"

static void difference_range(const void* work, size_t first, size_t end) {
  const GnDifferences d = *(const GnDifferences*)work;
  const size_t items = gn_items_per_block(&d);
  for (size_t item = first * items; item < end * items; item++) gn_difference_at(&d, item);
}

GnStatus gn_host_difference(const GnDifferences* differences) {
  gn_share_blocks(&differences->blocks, difference_range, differences);
  return gn_ok();
}

size_t gn_host_find_interaction(const void* work) {
  const GnDifferences* d = work;
  for (size_t row = 0; row < gn_row_count(&d->blocks); row++)
    if (gn_shows_interaction(d, row)) return row;
  return GN_NO_INDEX;
}
