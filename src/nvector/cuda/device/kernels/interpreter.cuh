// Runs a program on one pack of every array: load each once, work on chip, store each once.
//
// Values live in shared memory, in slots private to the thread. An array in registers would go to
// local memory, since it is indexed at run time.
#pragma once

#include "common/tuning.h"
#include "nvector/cuda/device/kernels/pack.cuh"
#include "nvector/cuda/device/kernels/reduce_thread.cuh"
#include "nvector/cuda/ir/fused_program.h"

namespace gn {

struct alignas(4) Instruction {
  uint8_t op;
  GnStepSlots slots;
};

// A program as a kernel takes it.
template <unsigned Arrays, unsigned Steps>
struct Code {
  static constexpr unsigned kArrays = Arrays;
  static constexpr unsigned kSteps = Steps;

  GnReal* array[Arrays];
  GnReal a[Steps], b[Steps];
  Instruction instruction[Steps];
  GnSlot load[Arrays], store[Arrays];
  unsigned arrays, steps, loads, stores;

  // The reduction. Result j has its accumulators, one for each item, in slot `arrays + j`.
  GnReduceOp op;
  unsigned results;
  GnSlot x[GN_MAX_PROGRAM_RESULTS], y[GN_MAX_PROGRAM_RESULTS], common, z;
};

// The slots of one thread of a wave. For each slot, the packs of neighbouring threads are adjacent,
// which avoids bank conflicts.
class Slots {
 public:
  GN_DEVICE Slots(unsigned thread, unsigned threads_per_wave)
      : first_(reinterpret_cast<Pack*>(shared_reals) + thread),
        threads_per_wave_(threads_per_wave) {}
  GN_DEVICE Pack& operator[](unsigned slot) const {
    const unsigned offset = slot * threads_per_wave_;
    return first_[offset];
  }

 private:
  Pack* first_;
  unsigned threads_per_wave_;
};

template <typename C, typename Access>
GN_DEVICE void load_slots(const C& code, Slots slots, Access access, size_t first) {
#pragma unroll 1
  for (unsigned group = 0; group < code.loads; group += GN_PROGRAM_LOAD_GROUP) {
    Pack packs[GN_PROGRAM_LOAD_GROUP] = {};
#pragma unroll
    for (unsigned k = 0; k < GN_PROGRAM_LOAD_GROUP; k++)
      if (group + k < code.loads) packs[k] = access.load(code.array[code.load[group + k]], first);
    scheduling_barrier();
#pragma unroll
    for (unsigned k = 0; k < GN_PROGRAM_LOAD_GROUP; k++)
      if (group + k < code.loads) slots[code.load[group + k]] = packs[k];
  }
}

template <typename C, typename Access>
GN_DEVICE void store_slots(const C& code, Slots slots, Access access, size_t first) {
#pragma unroll 1
  for (unsigned k = 0; k < code.stores; k++)
    access.store(code.array[code.store[k]], first, slots[code.store[k]]);
}

template <bool Wanted>
GN_DEVICE Pack read_slot(Slots slots, unsigned slot) {
  return Wanted ? slots[slot] : Pack{};
}

template <GnMapOp Op>
GN_DEVICE Pack run_step(GnStepSlots step, GnReal a, GnReal b, Slots slots) {
  return map_pack<Op>(a, read_slot<gn_map_reads_x(Op)>(slots, step.x), b,
                      read_slot<gn_map_reads_y(Op)>(slots, step.y));
}

template <typename C>
GN_DEVICE void run_steps(const C& code, Slots slots) {
#pragma unroll 1
  for (unsigned k = 0; k < code.steps; k++) {
    const Instruction instruction = code.instruction[k];
    Pack z = {};
    switch (static_cast<GnMapOp>(instruction.op)) {
#define GN_CASE(op, ...) \
  case op: z = run_step<op>(instruction.slots, code.a[k], code.b[k], slots); break;
      GN_FOR_EACH_MAP_OP(GN_CASE)
#undef GN_CASE
    }
    slots[instruction.slots.z] = z;
  }
}

template <GnReduceOp Op, typename C>
GN_DEVICE void accumulate_results(const C& code, Slots slots, GuardedAccess bounds, size_t first) {
  const Pack common = read_slot<gn_reduce_reads_common(Op)>(slots, code.common);
#pragma unroll 1
  for (unsigned j = 0; j < code.results; j++) {
    const Pack x = slots[code.x[j]];
    const Pack y = read_slot<gn_reduce_reads_y(Op)>(slots, code.y[j]);
    Pack items = slots[code.arrays + j];
    accumulate_pack<Op>(items, x, y, common, bounds, first);
    slots[code.arrays + j] = items;
#pragma unroll
    for (size_t i = 0; i < GN_PACK_ITEMS; i++)
      if (gn_writes_output(Op, x.item[i]))
        slots[code.z].item[i] = gn_output(Op, x.item[i], y.item[i]);
  }
}

// A kernel has code only for the reductions that use its combiner.
template <GnCombiner Combiner, typename C>
GN_DEVICE void accumulate(const C& code, Slots slots, GuardedAccess bounds, size_t first) {
#define GN_CASE(name, ...)                                                       \
  if constexpr (gn_combiner(name) == Combiner) {                                 \
    if (code.op == (name)) accumulate_results<name>(code, slots, bounds, first); \
  }
  GN_FOR_EACH_REDUCE_OP(GN_CASE)
#undef GN_CASE
}

template <unsigned Batch, typename C>
GN_DEVICE void accumulate_binned(const C& code, Slots slots, GuardedAccess bounds, size_t first,
                                 BinAccumulators<Batch>& accumulators) {
  accumulators.for_each(code.results, [&](unsigned j, GnBinAccumulator& accumulator) {
    double terms[GN_PACK_ITEMS] = {};
#define GN_CASE(name, ...)                                                           \
  if constexpr (gn_reduce_is_sum(name)) {                                            \
    if (code.op == (name))                                                           \
      terms_of<name>(slots[code.x[j]], slots[code.y[j]], slots[code.common], terms); \
  }
    GN_FOR_EACH_REDUCE_OP(GN_CASE)
#undef GN_CASE
#pragma unroll
    for (size_t i = 0; i < GN_PACK_ITEMS; i++)
      if (!bounds.has(first + i)) terms[i] = 0;
    gn_accumulate_terms(&accumulator, terms, GN_PACK_ITEMS);
  });
}

// `before_storing` sees the slots once the steps are done.
template <typename C, typename Hook>
GN_DEVICE void run_program(const C& code, Slots slots, Extent extent, bool vectorised, size_t first,
                           Hook before_storing) {
  with_access(vectorised, extent, [&](auto access) { load_slots(code, slots, access, first); });
  run_steps(code, slots);
  before_storing();
  with_access(vectorised, extent, [&](auto access) { store_slots(code, slots, access, first); });
}

}  // namespace gn
