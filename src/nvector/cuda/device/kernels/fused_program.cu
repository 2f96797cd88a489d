// Deferred fusion: a whole program, and the reduction that ends it, as one kernel.
#include <algorithm>

#include "nvector/cuda/device/kernels/interpreter.cuh"
#include "nvector/cuda/device/kernels/reduce_grid.cuh"
#include "runtime/launcher.cuh"

namespace gn {
namespace {

using ShortCode = Code<GN_SHORT_PROGRAM_SLOTS, GN_SHORT_PROGRAM_STEPS>;
using LongCode = Code<GN_MAX_SLOTS, GN_MAX_PROGRAM_STEPS>;

static_assert((GN_MAX_SLOTS + GN_MAX_PROGRAM_RESULTS) * sizeof(Pack) * GN_WARP <= GN_SHARED_BYTES,
              "one warp always finds room");

template <typename C>
__global__ void __launch_bounds__(GN_MAX_HEAVY_THREADS, 1)
    program_kernel(const GN_IN_PLACE C code, const Extent extent) {
  const Slots slots(threadIdx.x, blockDim.x);
  walk_tiles(extent, 1, blockIdx.x, gridDim.x, [&](bool vectorised, size_t first) {
    run_program(code, slots, extent, vectorised, first, [] {});
  });
}

// The thread layer of a fused reduction. It takes the same rows and items in the same order as
// thread_reduce, and so gives the same bits.
template <typename P, typename C>
GN_DEVICE P run_and_reduce(const C& code, Slots slots, Extent extent, unsigned virtual_block,
                           unsigned virtual_blocks) {
  P partials = P::identity();
  walk_tiles(extent, GN_TILE_ROWS, virtual_block, virtual_blocks,
             [&](bool vectorised, size_t first) {
#pragma unroll 1
               for (unsigned j = 0; j < code.results; j++)
                 slots[code.arrays + j] = identity_pack<P::kCombiner>();
#pragma unroll 1
               for (unsigned r = 0; r < GN_TILE_ROWS; r++) {
                 const size_t at = first + r * row_length();
                 if (at >= extent.length) break;
                 run_program(code, slots, extent, vectorised, at, [&] {
                   accumulate<P::kCombiner>(code, slots, GuardedAccess{extent.length}, at);
                 });
               }
               partials.join(P::from([&](unsigned j) {
                 return j < code.results ? join_items<P::kCombiner>(slots[code.arrays + j])
                                         : gn_identity(P::kCombiner);
               }));
             });
  return partials;
}

// Shared memory may be too small for the slots of all threads, but the block cannot shrink, because
// the reduction's bits depend on its size. So the block's threads run in waves, one after another,
// and each wave reuses the same shared memory.
template <typename Work>
GN_DEVICE void run_in_waves(unsigned threads_per_wave, Work work) {
  const Slots slots(threadIdx.x % threads_per_wave, threads_per_wave);
#pragma unroll 1
  for (unsigned wave = 0; wave * threads_per_wave < blockDim.x; wave++) {
    if (threadIdx.x / threads_per_wave == wave) work(slots);
    __syncthreads();  // the next wave, and then the block layer, reuse the slots' memory
  }
}

template <GnCombiner Combiner, unsigned Batch, typename C>
__global__ void __launch_bounds__(GN_MAX_HEAVY_THREADS, 1)
    program_reduce_kernel(const GN_IN_PLACE C code, const Extent extent, const ReducePlan plan,
                          const unsigned threads_per_wave) {
  using P = Partials<Combiner, Batch>;
  grid_reduce<P>(plan, {0, Batch == 1 ? 1 : code.results}, [&](unsigned virtual_block) {
    P partials = P::identity();
    run_in_waves(threads_per_wave, [&](Slots slots) {
      partials = run_and_reduce<P>(code, slots, extent, virtual_block, plan.virtual_blocks);
    });
    return partials;
  });
}

template <unsigned Batch, typename C>
__global__ void __launch_bounds__(GN_MAX_HEAVY_THREADS, 1)
    program_binned_kernel(const GN_IN_PLACE C code, const Extent extent, const ReducePlan plan,
                          const unsigned threads_per_wave) {
  grid_reduce_binned<Batch>(plan, {0, code.results}, [&](unsigned virtual_block) {
    BinAccumulators<Batch> accumulators = {};
    run_in_waves(threads_per_wave, [&](Slots slots) {
      walk_tiles(extent, 1, virtual_block, plan.virtual_blocks, [&](bool vectorised, size_t first) {
        run_program(code, slots, extent, vectorised, first, [&] {
          accumulate_binned(code, slots, GuardedAccess{extent.length}, first, accumulators);
        });
      });
    });
    return accumulators;
  });
}

template <typename C>
C encode(const GnWork& program) {
  const GnSlotMap& slots = *program.slots;
  C code = {};
  code.arrays = static_cast<unsigned>(slots.count);
  for (GnSlot slot = 0; slot < slots.count; slot++) {
    code.array[slot] = const_cast<GnReal*>(slots.arrays[slot]);  // written only if `stored`
    if ((slots.loaded >> slot & 1) != 0) code.load[code.loads++] = slot;
    if ((slots.stored >> slot & 1) != 0) code.store[code.stores++] = slot;
  }
  for (; code.steps < program.step_count; code.steps++) {
    const GnStep& step = program.steps[code.steps];
    code.instruction[code.steps] = {static_cast<uint8_t>(step.op), slots.steps[code.steps]};
    code.a[code.steps] = step.a;
    code.b[code.steps] = step.b;
  }
  if (program.reduction == nullptr) return code;
  code.op = program.reduction->op;
  code.common = slots.common;
  code.z = slots.z;
  for (; code.results < program.reduction->count; code.results++) {
    code.x[code.results] = slots.x[code.results];
    code.y[code.results] = slots.y[code.results];
  }
  return code;
}

// Calls launch(code, extent) with the smaller size class that fits.
template <typename Launch>
cudaError_t with_code(const GnWork& program, Launch launch) {
  const GnSlotMap& slots = *program.slots;
  Extent extent = {program.length, true};
  for (size_t slot = 0; slot < slots.count; slot++)
    extent.aligned = extent.aligned && aligned(slots.arrays[slot]);
  if (slots.count <= ShortCode::kArrays && program.step_count <= ShortCode::kSteps)
    return launch(encode<ShortCode>(program), extent);
  return launch(encode<LongCode>(program), extent);
}

// How many of `threads` have room for their slots at once. The waves are of equal size, in whole
// warps.
size_t threads_per_wave_for(size_t slots, size_t threads) {
  const size_t room = GN_SHARED_BYTES / (slots * sizeof(Pack)) / GN_WARP * GN_WARP;
  const size_t waves = gn_divide_up(threads, room);
  return waves == 1 ? threads : gn_divide_up(threads, waves * GN_WARP) * GN_WARP;
}

template <typename C>
auto kernel_for(GnReduceOp op, GnReduceShape shape) {
  const unsigned batch = shape.batch;
  if (shape.binned)
    return batch == 1 ? program_binned_kernel<1, C>
                      : program_binned_kernel<GN_FEW_PROGRAM_RESULTS, C>;
  // gn_can_end_program lets only sums come several at a time.
  if (batch == GN_MAX_PROGRAM_RESULTS)
    return program_reduce_kernel<GN_SUM, GN_MAX_PROGRAM_RESULTS, C>;
  if (batch > 1) return program_reduce_kernel<GN_SUM, GN_FEW_PROGRAM_RESULTS, C>;
  switch (gn_combiner(op)) {
#define GN_CASE(name, ...) \
  case name: return program_reduce_kernel<name, 1, C>;
    GN_FOR_EACH_COMBINER(GN_CASE)
#undef GN_CASE
  }
  __builtin_unreachable();
}

}  // namespace
}  // namespace gn

cudaError_t gn_launch_program(const GnWork* program, const GnLaunch* launch) {
  const size_t threads = gn::threads_per_wave_for(
      program->slots->count, gn_min_size(launch->threads, GN_MAX_HEAVY_THREADS));
  const gn::Grid grid = {gn_divide_up(program->length, threads * GN_PACK_ITEMS), threads, 1,
                         program->slots->count * threads * sizeof(gn::Pack)};
  return gn::with_code(*program, [&](const auto& code, gn::Extent extent) {
    return gn::launch_kernel(gn::program_kernel<std::decay_t<decltype(code)>>, grid, *launch, code,
                             extent);
  });
}

GnReduceShape gn_program_reduce_shape(const GnReduction* reduction, const GnLaunch* launch) {
  GnReduceShape shape = gn_reduce_shape(reduction, launch);
  shape.batch = GN_MAX_PROGRAM_RESULTS;
  if (reduction->count <= GN_FEW_PROGRAM_RESULTS) shape.batch = GN_FEW_PROGRAM_RESULTS;
  if (reduction->count == 1) shape.batch = 1;
  return shape;
}

bool gn_can_end_program(const GnReduction* reduction, const GnLaunch* launch) {
  // The kernels that give several results exist for sums alone.
  if (reduction->count > 1 && !gn_reduce_is_sum(reduction->op)) return false;
  if (reduction->binned && reduction->count > GN_FEW_PROGRAM_RESULTS) return false;
  return gn::block_bytes(*launch, gn_program_reduce_shape(reduction, launch)) <= GN_SHARED_BYTES;
}

cudaError_t gn_launch_program_reduce(const GnWork* program, GnReduceShape shape,
                                     const GnScratch* scratch, const GnLaunch* launch) {
  const size_t slots = program->slots->count + (shape.binned ? 0 : program->reduction->count);
  const size_t threads_per_wave = gn::threads_per_wave_for(slots, shape.threads);
  const gn::Grid grid = {
      shape.virtual_blocks, shape.threads, 1,
      std::max(slots * threads_per_wave * sizeof(gn::Pack), gn::block_bytes(*launch, shape))};
  return gn::with_code(*program, [&](const auto& code, gn::Extent extent) {
    return gn::launch_kernel(gn::kernel_for<std::decay_t<decltype(code)>>(code.op, shape), grid,
                             *launch, code, extent, gn::plan_of(*launch, shape, *scratch),
                             static_cast<unsigned>(threads_per_wave));
  });
}
