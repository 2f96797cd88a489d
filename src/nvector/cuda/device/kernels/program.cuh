// A fused program as a kernel takes it, and the choice of the kernel that runs it.
#pragma once

#include <array>

#include "nvector/cuda/device/kernels/kernels.h"
#include "nvector/cuda/device/kernels/pack.cuh"

namespace gn {

// A step's opcode and slots, a byte each. They are one word because the uniform datapath cannot
// load a byte at a computed address.
class Instruction {
 public:
  Instruction() = default;
  Instruction(GnMapOp op, unsigned x, unsigned y, unsigned z)
      : word_(static_cast<unsigned>(op) | x << 8 | y << 16 | z << 24) {}
  GN_DEVICE GnMapOp op() const { return static_cast<GnMapOp>(byte(0)); }
  GN_DEVICE unsigned x() const { return byte(1); }
  GN_DEVICE unsigned y() const { return byte(2); }
  GN_DEVICE unsigned z() const { return byte(3); }

 private:
  GN_DEVICE unsigned byte(unsigned k) const { return word_ >> 8 * k & 0xffU; }
  uint32_t word_;
};

// The reduction that ends a program.
struct ProgramReduction {
  GnReduceOp op;
  unsigned results;
  GnSlot x[GN_MAX_PROGRAM_RESULTS], y[GN_MAX_PROGRAM_RESULTS], common, z;
};

// The slots are in this order: those that are only loaded, those that are loaded and stored, and
// those that are only stored. So the loads and the stores are two ranges, and need no lists.
template <unsigned MaxSlots, unsigned MaxSteps>
struct Program {
  static constexpr unsigned kMaxSlots = MaxSlots;
  static constexpr unsigned kMaxSteps = MaxSteps;

  unsigned slots, loads, first_store, steps;
  GnReal* array[MaxSlots];
  Instruction instruction[MaxSteps];
  GnReal a[MaxSteps], b[MaxSteps];
  ProgramReduction reduction;
};

using ShortProgram = Program<GN_SHORT_PROGRAM_SLOTS, GN_SHORT_PROGRAM_STEPS>;
using LongProgram = Program<GN_MAX_SLOTS, GN_MAX_PROGRAM_STEPS>;

// ---- Encoding

// Fills in `program`, which must be zeroed.
template <typename P>
void encode(const GnWork& work, P& program) {
  const GnSlotMap& map = *work.slots;
  std::array<GnSlot, GN_MAX_SLOTS> renumbered = {};
  const auto append = [&](uint64_t slots) {
    for (; slots != 0; slots &= slots - 1) {
      const auto slot = static_cast<size_t>(__builtin_ctzll(slots));
      renumbered[slot] = static_cast<GnSlot>(program.slots);
      program.array[program.slots++] = const_cast<GnReal*>(map.arrays[slot]);
    }
    return program.slots;
  };
  program.first_store = append(map.loaded & ~map.stored);
  program.loads = append(map.loaded & map.stored);
  append(map.stored & ~map.loaded);

  program.steps = static_cast<unsigned>(work.step_count);
  for (size_t k = 0; k < work.step_count; k++) {
    const GnStepSlots slots = map.steps[k];
    program.instruction[k] = {work.steps[k].op, renumbered[slots.x], renumbered[slots.y],
                              renumbered[slots.z]};
    program.a[k] = work.steps[k].a;
    program.b[k] = work.steps[k].b;
  }

  if (work.reduction == nullptr) return;
  ProgramReduction& reduction = program.reduction;
  reduction.op = work.reduction->op;
  reduction.results = static_cast<unsigned>(work.reduction->count);
  for (size_t j = 0; j < reduction.results; j++) {
    reduction.x[j] = renumbered[map.x[j]];
    reduction.y[j] = renumbered[map.y[j]];
  }
  reduction.common = renumbered[map.common];
  reduction.z = renumbered[map.z];
}

inline bool is_aligned(const GnSlotMap& map) {
  bool all = true;
  for (size_t slot = 0; slot < map.count; slot++) all = all && aligned(map.arrays[slot]);
  return all;
}

// ---- Shapes

inline bool is_short_vector(size_t length) { return length <= GN_SHORT_VECTOR; }

// The shared memory of a block in which each thread has `rows` packs of every slot.
GN_TRAIT size_t slot_bytes(size_t slots, size_t rows, size_t threads) {
  return slots * rows * gn_divide_up(threads, GN_WARP) * GN_WARP * sizeof(Pack);
}

// The threads of a block: a power of two, and as many as have room beside `other_bytes`.
inline unsigned threads_for(size_t length, size_t slots, size_t rows, size_t other_bytes) {
  unsigned threads = is_short_vector(length) ? GN_SHORT_VECTOR_THREADS : GN_LONG_VECTOR_THREADS;
  while (slot_bytes(slots, rows, threads) + other_bytes > GN_SHARED_BYTES) threads /= 2;
  return threads;
}

// The policy's limit on the grid, for blocks of another size than its own. The limit on the number
// of threads stays the same.
inline GnLaunch with_block_size(GnLaunch launch, size_t threads) {
  const size_t all_threads = gn_min_size(launch.max_blocks, INT32_MAX) * launch.threads;
  launch.max_blocks = gn_divide_up(all_threads, threads);
  launch.threads = threads;
  return launch;
}

// What a kernel is compiled for: a size of program, and the rows that a thread takes at once.
template <typename P, unsigned Rows>
struct Variant {
  using Program = P;
  static constexpr unsigned kRows = Rows;
};

// Calls launch(variant) with the variant that suits the work. One row for each thread gives the
// shortest chain of dependent instructions. But on a long vector, a program with few arrays would
// then have too few loads under way to keep memory busy.
template <typename Launch>
cudaError_t with_variant(const GnWork& work, Launch launch) {
  const size_t slots = work.slots->count;
  if (slots > ShortProgram::kMaxSlots || work.step_count > ShortProgram::kMaxSteps)
    return launch(Variant<LongProgram, 1>{});
  const bool many_results = work.reduction != nullptr && work.reduction->count > 1;
  if (is_short_vector(work.length) || slots > GN_FEW_SLOTS || many_results)
    return launch(Variant<ShortProgram, 1>{});
  return launch(Variant<ShortProgram, GN_TILE_ROWS>{});
}

}  // namespace gn
