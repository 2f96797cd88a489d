// The stages of the Jacobian on the CUDA backend.
#include "sunmatrix/each_item.cuh"
#include "sunmatrix/jacobian/formulas.h"

namespace gn {
namespace {

__global__ void __launch_bounds__(GN_DEFAULT_THREADS) difference_kernel(const GnDifferences d) {
  if (own_item() < d.blocks.count * gn_items_per_block(&d)) gn_difference_at(&d, own_item());
}

// Without the second bound, the compiler spills a register on some architectures to fit more
// blocks.
__global__ void __launch_bounds__(GN_DEFAULT_THREADS, 1)
    interaction_kernel(const GnDifferences d, const ReducePlan plan) {
  const size_t row = own_item();
  const bool found = row < gn_row_count(&d.blocks) && gn_shows_interaction(&d, row);
  deliver_least_index(plan, found ? row : GN_NO_INDEX);
}

}  // namespace
}  // namespace gn

GnStatus gn_cuda_difference(const GnDifferences* differences, cudaStream_t stream) {
  return gn::launch_for_each(differences->blocks.count * gn_items_per_block(differences),
                             gn::difference_kernel, stream, *differences);
}

cudaError_t gn_launch_find_interaction(const void* work, const GnScratch* scratch,
                                       const GnLaunch* launch) {
  const GnDifferences& d = *static_cast<const GnDifferences*>(work);
  return gn::launch_search(gn_row_count(&d.blocks), gn::interaction_kernel, d, *scratch,
                           launch->stream);
}
