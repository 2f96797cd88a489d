// All fused and array operations that write vectors, as one kernel. A thread takes its pack through
// every link in order, so whatever aliases, the result is that of running the steps one by one.
#include <algorithm>

#include "nvector/cuda/device/kernels/kernels.h"
#include "nvector/cuda/device/kernels/pack.cuh"
#include "runtime/launcher.cuh"

namespace gn {
namespace {

static_assert(GN_SHORT_CHAIN % GN_CHAIN_GROUP == 0 && GN_MEDIUM_CHAIN % GN_CHAIN_GROUP == 0 &&
              GN_MAX_STEPS % GN_CHAIN_GROUP == 0);

template <unsigned Capacity>
struct Links {
  unsigned count;
  GnLink link[Capacity];
};

// The planner chains only the opcodes that are marked GN_CHAINED, so the kernel leaves out the code
// of the others, division above all.
GN_DEVICE GnReal map_chained(const GnLink& link, GnReal x, GnReal y) {
#define GN_CASE(name, ...)                                            \
  if constexpr (gn_map_is_chained(name)) {                            \
    if (link.op == (name)) return gn_map(name, link.a, x, link.b, y); \
  }
  GN_FOR_EACH_MAP_OP(GN_CASE)
#undef GN_CASE
  __builtin_unreachable();
}

// x and result come from the previous link, and go on to the next.
template <typename Access>
GN_DEVICE void run_group(const GnLink* group, Access access, size_t first, Pack& x, Pack& result) {
  Pack loaded_x[GN_CHAIN_GROUP] = {};
  Pack loaded_y[GN_CHAIN_GROUP] = {};
#pragma unroll
  for (unsigned k = 0; k < GN_CHAIN_GROUP; k++) {
    const GnLink& link = group[k];
    if (link.x != nullptr) loaded_x[k] = access.load(link.x, first);
    if (link.y != nullptr) loaded_y[k] = access.load(link.y, first);
  }
#pragma unroll
  for (unsigned k = 0; k < GN_CHAIN_GROUP; k++) {
    const GnLink& link = group[k];
#pragma unroll
    for (size_t i = 0; i < GN_PACK_ITEMS; i++) {
      if (link.x_is_result) x.item[i] = result.item[i];
      if (link.x != nullptr) x.item[i] = loaded_x[k].item[i];
      const GnReal y = link.y != nullptr ? loaded_y[k].item[i] : result.item[i];
      result.item[i] = map_chained(link, x.item[i], y);
    }
    if (link.z != nullptr) access.store(link.z, first, result);
  }
}

template <unsigned Capacity>
__global__ void __launch_bounds__(GN_MAX_HEAVY_THREADS, 1)
    chain_kernel(const GN_IN_PLACE Links<Capacity> links, const Extent extent) {
  for_each_tile(extent, 1, blockIdx.x, gridDim.x, [&](auto access, size_t first) {
    Pack x = {};
    Pack result = {};
#pragma unroll 1
    for (unsigned k = 0; k < links.count; k += GN_CHAIN_GROUP)
      run_group(&links.link[k], access, first, x, result);
  });
}

template <unsigned Capacity>
cudaError_t launch_chain(const GnChain& chain, size_t length, const GnLaunch& launch) {
  Links<Capacity> links = {};
  links.count = static_cast<unsigned>(chain.count);
  std::copy_n(chain.links, chain.count, links.link);
  const bool all_aligned =
      std::all_of(chain.links, chain.links + chain.count,
                  [](const GnLink& link) { return aligned(link.x, link.y, link.z); });
  const size_t threads = gn_min_size(launch.threads, GN_MAX_HEAVY_THREADS);
  return launch_kernel(chain_kernel<Capacity>,
                       {gn_divide_up(length, threads * GN_PACK_ITEMS), threads}, launch, links,
                       Extent{length, all_aligned});
}

}  // namespace
}  // namespace gn

cudaError_t gn_launch_chain(const GnChain* chain, size_t length, const GnLaunch* launch) {
  if (chain->count <= GN_SHORT_CHAIN)
    return gn::launch_chain<GN_SHORT_CHAIN>(*chain, length, *launch);
  if (chain->count <= GN_MEDIUM_CHAIN)
    return gn::launch_chain<GN_MEDIUM_CHAIN>(*chain, length, *launch);
  return gn::launch_chain<GN_MAX_STEPS>(*chain, length, *launch);
}
