// The sparse operations on the host backend.
#include "sunmatrix/each_block.h"
#include "sunmatrix/sparse/formulas.h"

GN_INLINE void run_items(const void* state, size_t first, size_t end) {
  const GnSparseWork work = *(const GnSparseWork*)state;
  for (size_t i = first; i < end; i++) gn_sparse_at(&work, i);
}
GN_DEFINE_BLOCK_RANGE(item_range, run_items)

GnStatus gn_host_run_sparse(const GnSparseWork* work) {
  const GnBlocks one_for_each_item = {.count = gn_sparse_items(work), .rows = 1, .columns = 1};
  gn_share_blocks(&one_for_each_item, item_range(), work);
  return gn_ok();
}
