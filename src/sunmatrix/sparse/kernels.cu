// The sparse operations on the CUDA backend.
#include "sunmatrix/each_item.cuh"
#include "sunmatrix/sparse/formulas.h"

namespace gn {
namespace {

__global__ void __launch_bounds__(GN_DEFAULT_THREADS)
    matrix_sparse_kernel(const GnSparseWork work) {
  if (own_item() < gn_sparse_items(&work)) gn_sparse_at(&work, own_item());
}

}  // namespace
}  // namespace gn

GnStatus gn_cuda_run_sparse(const GnSparseWork* work, cudaStream_t stream) {
  return gn::launch_for_each(gn_sparse_items(work), gn::matrix_sparse_kernel, stream, *work);
}
