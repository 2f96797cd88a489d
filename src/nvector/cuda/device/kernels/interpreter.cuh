// Runs a program on some packs of every array: load each once, work on chip, store each once.
//
// Values live in shared memory, since an array in registers that is indexed at run time would go to
// local memory. Every loop bound and branch here is the same for all threads of a block. ptxas then
// decodes the program on the uniform datapath, once for each warp.
#pragma once

#include "nvector/cuda/device/kernels/program.cuh"

namespace gn {

// One thread's packs in shared memory: `Rows` for each slot. Each warp has an area of its own, so
// the distance between slots is a constant, and its threads' packs are adjacent, which avoids bank
// conflicts.
template <unsigned Rows>
class Slots {
 public:
  Slots() = default;
  GN_DEVICE Slots(unsigned thread, unsigned slots)
      : first_(computed_once(reinterpret_cast<Pack*>(shared_reals) +
                             (thread / GN_WARP * slots * Rows * GN_WARP + thread % GN_WARP))) {}
  GN_DEVICE Pack& operator()(unsigned slot, unsigned row) const {
    const unsigned offset = (slot * Rows + row) * GN_WARP;
    return first_[offset];
  }

 private:
  Pack* first_;
};

// Where one thread's packs are in every array.
struct Place {
  size_t first;
  unsigned row_length;
  bool vectorised;  // VectorAccess is safe for the whole block

  GN_DEVICE size_t of_row(unsigned row) const { return first + size_t{row} * row_length; }
};

// Calls work(place) for this block's tiles, in which each thread has `Rows` packs. All threads take
// part in all of them, even beyond the end of the vector.
template <unsigned Rows, typename Work>
GN_DEVICE void for_each_place(Extent extent, unsigned tile, unsigned stride, Work work) {
  const unsigned row_length = blockDim.x * unsigned{GN_PACK_ITEMS};
  const size_t tile_length = size_t{Rows} * row_length;
#pragma unroll 1
  for (size_t start = tile * tile_length; start < extent.length; start += stride * tile_length)
    work(Place{start + size_t{threadIdx.x} * GN_PACK_ITEMS, row_length,
               extent.aligned && start + tile_length <= extent.length});
}

// The copies need no registers, so all are under way together, however many there are.
template <typename P, unsigned Rows>
GN_DEVICE void load_slots(const P& program, Slots<Rows> slots, Extent extent, Place place) {
  with_access(place.vectorised, extent, [&](auto access) {
#pragma unroll 2
    for (unsigned slot = 0; slot < program.loads; slot++) {
#pragma unroll
      for (unsigned r = 0; r < Rows; r++)
        access.start_copy(program.array[slot], place.of_row(r), slots(slot, r));
    }
  });
  wait_for_copies();
}

template <typename P, unsigned Rows>
GN_DEVICE void store_slots(const P& program, Slots<Rows> slots, Extent extent, Place place) {
  with_access(place.vectorised, extent, [&](auto access) {
#pragma unroll 1
    for (unsigned slot = program.first_store; slot < program.slots; slot++) {
      Pack packs[Rows];
#pragma unroll
      for (unsigned r = 0; r < Rows; r++) packs[r] = slots(slot, r);
#pragma unroll
      for (unsigned r = 0; r < Rows; r++)
        access.store(program.array[slot], place.of_row(r), packs[r]);
    }
  });
}

template <bool Wanted, unsigned Rows>
GN_DEVICE Pack read_slot(Slots<Rows> slots, unsigned slot, unsigned row) {
  return Wanted ? slots(slot, row) : Pack{};
}

template <GnMapOp Op, unsigned Rows>
GN_DEVICE void run_step(Instruction step, GnReal a, GnReal b, Slots<Rows> slots) {
  // All reads come first: the compiler cannot move one above a write that may alias it.
  Pack z[Rows];
#pragma unroll
  for (unsigned r = 0; r < Rows; r++)
    z[r] = map_pack<Op>(a, read_slot<gn_map_reads_x(Op)>(slots, step.x(), r), b,
                        read_slot<gn_map_reads_y(Op)>(slots, step.y(), r));
#pragma unroll
  for (unsigned r = 0; r < Rows; r++) slots(step.z(), r) = z[r];
}

template <typename P, unsigned Rows>
GN_DEVICE void run_steps(const P& program, Slots<Rows> slots) {
#pragma unroll 1
  for (unsigned k = 0; k < program.steps; k++) {
    const Instruction instruction = program.instruction[k];
    const GnReal a = program.a[k];
    const GnReal b = program.b[k];
    // Most steps of a solver are linear sums, so they do not go through the switch.
    if (__builtin_expect(instruction.op() == GN_LINEAR_SUM, 1)) {
      run_step<GN_LINEAR_SUM>(instruction, a, b, slots);
      continue;
    }
    switch (instruction.op()) {
#define GN_CASE(op, ...) \
  case op: run_step<op>(instruction, a, b, slots); break;
      GN_FOR_EACH_MAP_OP(GN_CASE)
#undef GN_CASE
    }
  }
}

// `before_storing` sees the slots once the steps are done.
template <typename P, unsigned Rows, typename Hook>
GN_DEVICE void run_program(const P& program, Slots<Rows> slots, Extent extent, Place place,
                           Hook before_storing) {
  load_slots(program, slots, extent, place);
  run_steps(program, slots);
  before_storing();
  store_slots(program, slots, extent, place);
}

}  // namespace gn
