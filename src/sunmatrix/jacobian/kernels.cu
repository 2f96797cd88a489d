// The stages of the Jacobian on the CUDA backend.
#include "sunmatrix/each_item.cuh"
#include "sunmatrix/jacobian/formulas.h"

namespace gn {
namespace {

__global__ void __launch_bounds__(GN_DEFAULT_THREADS) difference_kernel(const GnDifferences d) {
  if (own_item() < gn_row_count(&d.blocks)) gn_difference_at(&d, own_item());
}

}  // namespace
}  // namespace gn

GnStatus gn_cuda_difference(const GnDifferences* differences, cudaStream_t stream) {
  return gn::launch_for_each(gn_row_count(&differences->blocks), gn::difference_kernel, stream,
                             *differences);
}
