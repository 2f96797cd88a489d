// Chooses the kernel for some work. All work is one launch.
#include "nvector/cuda/device/backend.h"
#include "nvector/cuda/device/future.h"

static cudaError_t launch_reduction(const GnWork* work, const GnLaunch* launch, GnFuture* future) {
  const GnReduction* reduction = work->reduction;
  if (!work->slots) {
    const GnReduceShape shape = gn_reduce_shape(reduction, launch);
    return gn_launch_reduce(reduction, shape, gn_future_scratch(future, shape.batch), launch);
  }
  const GnScratch* scratch = gn_future_scratch(future, reduction->count);
  return reduction->binned ? gn_launch_program_binned(work, scratch, launch)
                           : gn_launch_program_reduce(work, scratch, launch);
}

bool gn_cuda_can_fuse(const GnReduction* reduction) {
  if (reduction->binned) return reduction->count <= GN_MAX_BINNED_PROGRAM_RESULTS;
  const GnCombiner combiner = gn_combiner(reduction->op);
  return reduction->count == 1 || combiner == GN_SUM || combiner == GN_MAXIMUM;
}

GnStatus gn_cuda_run(const GnWork* work, const GnLaunch* launch, GnFuture* future) {
  if (work->reduction) return gn_launch_status(launch_reduction(work, launch, future));
  return gn_launch_status(work->step_count == 1 ? gn_launch_map(work->steps, work->length, launch)
                                                : gn_launch_steps(work, launch));
}

GnStatus gn_cuda_search(void* state, const GnLargestSearch* search, const GnLaunch* launch,
                        size_t* index) {
  const GnTotalKernel kernel = {gn_launch_search, search, search->length, search->managed};
  GnTotal first = {.index = GN_NO_INDEX};
  const GnStatus status = gn_cuda_run_for_total(state, &kernel, launch, &first);
  *index = first.index;
  return status;
}
