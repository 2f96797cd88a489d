// One element-wise step, with a kernel for each formula.
#include "nvector/cuda/device/kernels/kernels.h"
#include "nvector/cuda/device/kernels/pack.cuh"
#include "runtime/launcher.cuh"

namespace gn {
namespace {

template <GnMapOp Op>
constexpr unsigned kMaxRows = GN_BYTES_IN_FLIGHT / GN_PACK_BYTES / (gn_map_reads_y(Op) ? 2 : 1);

template <GnMapOp Op, typename Access>
GN_DEVICE void map_tile(const GnStep& step, unsigned rows, Access access, size_t first) {
  // All loads come first: the compiler cannot move one above a store that may alias it.
  Pack x[kMaxRows<Op>] = {};
  Pack y[kMaxRows<Op>] = {};
#pragma unroll
  for (unsigned r = 0; r < kMaxRows<Op>; r++) {
    if (r < rows && gn_map_reads_x(Op)) x[r] = access.load(step.x, first + r * row_length());
    if (r < rows && gn_map_reads_y(Op)) y[r] = access.load(step.y, first + r * row_length());
  }
#pragma unroll
  for (unsigned r = 0; r < kMaxRows<Op>; r++) {
    if (r >= rows) break;
    access.store(step.z, first + r * row_length(), map_pack<Op>(step.a, x[r], step.b, y[r]));
  }
}

template <GnMapOp Op>
__global__ void __launch_bounds__(GN_MAX_THREADS)
    map_kernel(const GnStep step, const Extent extent, const unsigned rows) {
  for_each_tile(extent, rows, blockIdx.x, gridDim.x,
                [&](auto access, size_t first) { map_tile<Op>(step, rows, access, first); });
}

template <GnMapOp Op>
cudaError_t launch_map(const GnStep& step, size_t length, const GnLaunch& launch) {
  const size_t all_rows = gn_divide_up(length, launch.threads * GN_PACK_ITEMS);
  const size_t rows = gn_clamp_size(all_rows / GN_BLOCKS_TO_FILL_CARD, 1, kMaxRows<Op>);
  return launch_kernel(map_kernel<Op>, {gn_divide_up(all_rows, rows), launch.threads}, launch, step,
                       Extent{length, aligned(step.x, step.y, step.z)},
                       static_cast<unsigned>(rows));
}

}  // namespace
}  // namespace gn

cudaError_t gn_launch_map(const GnStep* step, size_t length, const GnLaunch* launch) {
  switch (step->op) {
#define GN_CASE(op, ...) \
  case op: return gn::launch_map<op>(*step, length, *launch);
    GN_FOR_EACH_MAP_OP(GN_CASE)
#undef GN_CASE
  }
  return cudaErrorInvalidValue;
}
