// A program and the binned sums that end it, as one kernel. The order of the terms has no effect on
// such sums, so each thread adds up the packs on which it ran the program.
#include "nvector/cuda/device/kernels/interpreter.cuh"
#include "nvector/cuda/device/kernels/reduce_thread.cuh"
#include "runtime/launcher.cuh"

namespace gn {
namespace {

template <GnReduceOp Op, unsigned Rows>
GN_DEVICE void find_terms(const ProgramReduction& reduction, unsigned result, Slots<Rows> slots,
                          double* terms) {
#pragma unroll
  for (unsigned r = 0; r < Rows; r++)
    terms_of<Op>(slots(reduction.x[result], r),
                 read_slot<gn_reduce_reads_y(Op)>(slots, reduction.y[result], r),
                 read_slot<gn_reduce_reads_common(Op)>(slots, reduction.common, r),
                 &terms[size_t{r} * GN_PACK_ITEMS]);
}

template <unsigned Batch, unsigned Rows>
GN_DEVICE void accumulate(BinAccumulators<Batch>& accumulators, const ProgramReduction& reduction,
                          Slots<Rows> slots, Extent extent, Place place) {
  constexpr unsigned kTerms = Rows * GN_PACK_ITEMS;
  accumulators.for_each(reduction.results, [&](unsigned j, GnBinAccumulator& accumulator) {
    double terms[kTerms] = {};
#define GN_CASE(name, ...)                                                    \
  if constexpr (gn_reduce_is_sum(name)) {                                     \
    if (reduction.op == (name)) find_terms<name>(reduction, j, slots, terms); \
  }
    GN_FOR_EACH_REDUCE_OP(GN_CASE)
#undef GN_CASE
    if (!place.vectorised) {
#pragma unroll
      for (unsigned t = 0; t < kTerms; t++)
        if (place.of_row(t / GN_PACK_ITEMS) + t % GN_PACK_ITEMS >= extent.length) terms[t] = 0;
    }
    gn_accumulate_terms(&accumulator, terms, kTerms);
  });
}

template <unsigned Batch, typename P, unsigned Rows>
__global__ void __launch_bounds__(GN_LONG_VECTOR_THREADS, 1)
    program_binned_kernel(const Extent extent, const ReducePlan plan, const GN_IN_PLACE P program) {
  const ProgramReduction& reduction = program.reduction;
  const Slots<Rows> slots(threadIdx.x, program.slots);
  const Results results = {0, Batch == 1 ? 1 : reduction.results};
  grid_reduce_binned<Batch>(plan, results, [&](unsigned virtual_block) {
    BinAccumulators<Batch> accumulators = {};
    for_each_place<Rows>(extent, virtual_block, plan.virtual_blocks, [&](Place place) {
      run_program(program, slots, extent, place,
                  [&] { accumulate(accumulators, reduction, slots, extent, place); });
    });
    __syncthreads();  // the block layer reuses the slots' memory
    return accumulators;
  });
}

template <typename V>
auto kernel_for(const ProgramReduction& reduction) {
  if constexpr (V::kRows == 1) {
    if (reduction.results > 1)
      return program_binned_kernel<GN_MAX_BINNED_PROGRAM_RESULTS, typename V::Program, 1>;
  }
  return program_binned_kernel<1, typename V::Program, V::kRows>;
}

template <typename V>
cudaError_t launch_binned(const GnWork& work, const GnScratch& scratch, const GnLaunch& launch) {
  typename V::Program program = {};
  encode(work, program);
  const ProgramReduction& reduction = program.reduction;
  GnReduceShape shape = gn_plain_shape(work.length, &launch);
  shape.threads = threads_for(work.length, program.slots, V::kRows, 0);
  shape.virtual_blocks = static_cast<unsigned>(
      gn_min_size(gn_divide_up(work.length, size_t{shape.threads} * V::kRows * GN_PACK_ITEMS),
                  gn_max_program_partials(shape.virtual_blocks)));
  static_assert(slot_bytes(1, 1, GN_WARP) >= sizeof(GnBins), "the block layer fits in the slots");
  const Grid grid = {shape.virtual_blocks, shape.threads, 1,
                     slot_bytes(program.slots, V::kRows, shape.threads)};
  return launch_kernel(kernel_for<V>(reduction), grid, with_block_size(launch, shape.threads),
                       Extent{work.length, is_aligned(*work.slots)},
                       plan_of(launch, shape, scratch), program);
}

}  // namespace
}  // namespace gn

cudaError_t gn_launch_program_binned(const GnWork* program, const GnScratch* scratch,
                                     const GnLaunch* launch) {
  return gn::with_variant(*program, [&](auto variant) {
    return gn::launch_binned<decltype(variant)>(*program, *scratch, *launch);
  });
}
