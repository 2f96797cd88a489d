// Factors the blocks on the CUDA backend, and can wait for the first singular column.
#include "sunlinsol/lu/device_factor.h"

#include "nvector/cuda/context/context.h"
#include "nvector/cuda/device/future.h"

GnStatus gn_cuda_factor(const GnFactors* factors, const GnDispatch* dispatch,
                        size_t* singular_column) {
  const GnLaunch* launch = &dispatch->launch;
  if (!singular_column) return gn_launch_status(gn_launch_factor(factors, NULL, launch));

  const GnTotalKernel kernel = {gn_launch_factor, factors, 1, dispatch->managed};
  GnTotal total = {0};
  const GnStatus status =
      gn_cuda_run_for_total(dispatch->context->backend_state, &kernel, launch, &total);
  if (gn_failed(status)) return status;
  gn_context_count(dispatch->context, GNOMON_COUNTER_WAITS, 1);
  *singular_column = (size_t)total.index;
  return status;
}
