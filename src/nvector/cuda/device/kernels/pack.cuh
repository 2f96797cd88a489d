// A thread's access to global memory, 16 bytes at a time where it can.
//
// Nothing here is __restrict__ or read through the non-coherent path, since outputs alias inputs.
#pragma once

#include "nvector/cuda/ir/map_formulas.h"
#include "nvector/cuda/ir/tree.h"
#include "runtime/intrinsics.cuh"

namespace gn {

struct alignas(GN_PACK_BYTES) Pack {
  GnReal item[GN_PACK_ITEMS];
};

template <GnMapOp Op>
GN_DEVICE Pack map_pack(GnReal a, const Pack& x, GnReal b, const Pack& y) {
  Pack z;
#pragma unroll
  for (size_t i = 0; i < GN_PACK_ITEMS; i++) z.item[i] = gn_map(Op, a, x.item[i], b, y.item[i]);
  return z;
}

// Whether all these arrays are aligned for vector accesses. NULL counts as aligned.
template <typename... Arrays>
bool aligned(Arrays... arrays) {
  return (reinterpret_cast<uintptr_t>(arrays) | ...) % GN_PACK_BYTES == 0;
}

// One 16-byte access for each pack. The pack must be aligned, and lie wholly inside the vector.
struct VectorAccess {
  static GN_DEVICE bool has(size_t /*index*/) { return true; }
  static GN_DEVICE Pack load(const GnReal* array, size_t first) {
    return *reinterpret_cast<const Pack*>(array + first);
  }
  static GN_DEVICE void start_copy(const GnReal* array, size_t first, Pack& shared) {
    start_copy_to_shared(reinterpret_cast<const Pack*>(array + first), &shared);
  }
  static GN_DEVICE void store(GnReal* array, size_t first, const Pack& pack) {
    store_16_bytes(array + first, pack);
  }
};

// One bounds-checked access for each item, for the tail of a vector and for unaligned arrays.
struct GuardedAccess {
  size_t length;

  GN_DEVICE bool has(size_t index) const { return index < length; }
  GN_DEVICE Pack load(const GnReal* array, size_t first) const {
    Pack pack = {};
#pragma unroll
    for (size_t i = 0; i < GN_PACK_ITEMS; i++)
      if (has(first + i)) pack.item[i] = array[first + i];
    return pack;
  }
  // The items beyond the end keep whatever the shared memory held.
  GN_DEVICE void start_copy(const GnReal* array, size_t first, Pack& shared) const {
#pragma unroll
    for (size_t i = 0; i < GN_PACK_ITEMS; i++)
      if (has(first + i)) start_copy_to_shared(array + first + i, &shared.item[i]);
  }
  GN_DEVICE void store(GnReal* array, size_t first, const Pack& pack) const {
#pragma unroll
    for (size_t i = 0; i < GN_PACK_ITEMS; i++)
      if (has(first + i)) array[first + i] = pack.item[i];
  }
};

struct Extent {
  size_t length;
  bool aligned;
};

// Elements from one of a thread's packs to its next in the same tile.
GN_DEVICE size_t row_length() { return size_t{blockDim.x} * GN_PACK_ITEMS; }

// Calls work(vectorised, first) for tiles `tile`, `tile + stride`, ..., each of `rows` rows. The
// thread's packs begin at first, first + row_length(), ..., and `vectorised` says whether
// VectorAccess is safe for all of them.
template <typename Work>
GN_DEVICE void walk_tiles(Extent extent, unsigned rows, unsigned tile, unsigned stride, Work work) {
  const size_t tile_length = rows * row_length();
  const size_t reach = tile_length - row_length() + GN_PACK_ITEMS;
#pragma unroll 1
  for (size_t first = tile * tile_length + size_t{threadIdx.x} * GN_PACK_ITEMS;
       first < extent.length; first += stride * tile_length)
    work(extent.aligned && first + reach <= extent.length, first);
}

template <typename Work>
GN_DEVICE void with_access(bool vectorised, Extent extent, Work work) {
  if (vectorised)
    work(VectorAccess{});
  else
    work(GuardedAccess{extent.length});
}

// As walk_tiles, with work(access, first). Choosing once per tile keeps bounds checks out from
// between the loads.
template <typename Work>
GN_DEVICE void for_each_tile(Extent extent, unsigned rows, unsigned tile, unsigned stride,
                             Work work) {
  walk_tiles(extent, rows, tile, stride, [&](bool vectorised, size_t first) {
    with_access(vectorised, extent, [&](auto access) { work(access, first); });
  });
}

}  // namespace gn
