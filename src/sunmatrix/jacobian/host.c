// The stages of the Jacobian on the host backend.
#include "sunmatrix/each_block.h"
#include "sunmatrix/jacobian/formulas.h"

static void difference_range(const void* work, size_t first, size_t end) {
  const GnDifferences differences = *(const GnDifferences*)work;
  for (size_t i = first * differences.blocks.rows; i < end * differences.blocks.rows; i++)
    gn_difference_at(&differences, i);
}

GnStatus gn_host_difference(const GnDifferences* differences) {
  gn_share_blocks(&differences->blocks, difference_range, differences);
  return gn_ok();
}
