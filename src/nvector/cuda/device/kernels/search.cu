// The search for the first element that has the largest weighted magnitude.
#include "nvector/cuda/device/kernels/reduce_grid.cuh"
#include "nvector/cuda/device/kernels/reduce_thread.cuh"
#include "runtime/launcher.cuh"

namespace gn {
namespace {

// A thread meets its elements in ascending order, so it keeps its first match.
__global__ void __launch_bounds__(GN_MAX_HEAVY_THREADS, 1)
    search_kernel(const GN_IN_PLACE GnLargestSearch search, const Extent extent,
                  const ReducePlan plan) {
  size_t found = GN_NO_INDEX;
  for_each_tile(extent, GN_TILE_ROWS, blockIdx.x, gridDim.x, [&](auto access, size_t first) {
    const TileRows x = load_rows<true>(search.x, access, first);
    const TileRows w = load_rows<true>(search.w, access, first);
#pragma unroll
    for (unsigned r = 0; r < GN_TILE_ROWS; r++) {
#pragma unroll
      for (size_t i = 0; i < GN_PACK_ITEMS; i++) {
        const size_t at = first + r * row_length() + i;
        if (found == GN_NO_INDEX && access.has(at) &&
            gn_is_largest(&search, x.row[r].item[i], w.row[r].item[i]))
          found = at;
      }
    }
  });
  deliver_least_index(plan, found);
}

}  // namespace
}  // namespace gn

cudaError_t gn_launch_search(const void* work, const GnScratch* scratch, const GnLaunch* launch) {
  const auto* const search = static_cast<const GnLargestSearch*>(work);
  const GnReduceShape shape = gn_plain_shape(search->length, launch);
  return gn::launch_kernel(gn::search_kernel, {shape.virtual_blocks, shape.threads}, *launch,
                           *search, gn::Extent{search->length, gn::aligned(search->x, search->w)},
                           gn::plan_of(*launch, shape, *scratch));
}
