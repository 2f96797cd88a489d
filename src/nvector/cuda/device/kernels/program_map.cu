// Several steps without a reduction, as one kernel: a fused program, or a fused or array operation.
#include <algorithm>

#include "nvector/cuda/device/kernels/interpreter.cuh"
#include "runtime/launcher.cuh"

namespace gn {
namespace {

template <typename P, unsigned Rows>
__global__ void __launch_bounds__(GN_LONG_VECTOR_THREADS, 1)
    program_map_kernel(const Extent extent, const GN_IN_PLACE P program) {
  const Slots<Rows> slots(threadIdx.x, program.slots);
  for_each_place<Rows>(extent, blockIdx.x, gridDim.x,
                       [&](Place place) { run_program(program, slots, extent, place, [] {}); });
}

// One call's steps may touch more arrays than there are slots. They are then cut into programs that
// are too short for that, and each thread runs those in turn in the same slots.
constexpr unsigned kStepsPerPart = GN_MAX_SLOTS / 3;
constexpr unsigned kMaxParts = gn_divide_up(GN_MAX_STEPS, kStepsPerPart);

struct Series {
  unsigned count, slots;
  Program<3 * kStepsPerPart, kStepsPerPart> part[kMaxParts];
};

__global__ void __launch_bounds__(GN_LONG_VECTOR_THREADS, 1)
    program_series_kernel(const Extent extent, const GN_IN_PLACE Series series) {
  const Slots<1> slots(threadIdx.x, series.slots);
  for_each_place<1>(extent, blockIdx.x, gridDim.x, [&](Place place) {
#pragma unroll 1
    for (unsigned k = 0; k < series.count; k++)
      run_program(series.part[k], slots, extent, place, [] {});
  });
}

template <typename Code>
cudaError_t launch_over(Extent extent, size_t rows, void (*kernel)(Extent, Code), const Code& code,
                        const GnLaunch& launch) {
  const size_t threads =
      gn_min_size(launch.threads, threads_for(extent.length, code.slots, rows, 0));
  const Grid grid = {gn_divide_up(extent.length, threads * rows * GN_PACK_ITEMS), threads, 1,
                     slot_bytes(code.slots, rows, threads)};
  return launch_kernel(kernel, grid, with_block_size(launch, threads), extent, code);
}

cudaError_t launch_program(const GnWork& work, const GnLaunch& launch) {
  return with_variant(work, [&](auto variant) {
    using V = decltype(variant);
    typename V::Program program = {};
    encode(work, program);
    return launch_over({work.length, is_aligned(*work.slots)}, V::kRows,
                       program_map_kernel<typename V::Program, V::kRows>, program, launch);
  });
}

// Makes a program of the steps, and returns whether they all fit. One call's steps have no arrays
// that overlap in part.
bool assign_slots(const GnWork& work, GnFusedProgram& program) {
  gn_program_clear(&program);
  program.length = work.length;
  return gn_program_add_steps(&program, &work, false) == work.step_count;
}

cudaError_t launch_series(const GnWork& work, GnFusedProgram& scratch, const GnLaunch& launch) {
  Series series = {};
  Extent extent = {work.length, true};
  for (size_t done = 0; done < work.step_count; done += kStepsPerPart) {
    const size_t count = gn_min_size(kStepsPerPart, work.step_count - done);
    assign_slots({work.length, count, work.steps + done, nullptr, nullptr}, scratch);
    encode(gn_program_work(&scratch), series.part[series.count]);
    series.slots = std::max(series.slots, series.part[series.count++].slots);
    extent.aligned = extent.aligned && is_aligned(scratch.slots);
  }
  return launch_over(extent, 1, program_series_kernel, series, launch);
}

}  // namespace
}  // namespace gn

cudaError_t gn_launch_steps(const GnWork* work, const GnLaunch* launch) {
  if (work->slots != nullptr) return gn::launch_program(*work, *launch);
  GnFusedProgram program;
  return gn::assign_slots(*work, program) ? gn::launch_program(gn_program_work(&program), *launch)
                                          : gn::launch_series(*work, program, *launch);
}
