// Factors the blocks on the CUDA backend, and waits to hear whether one is singular.
#include "sunlinsol/device_factor.h"

#include "nvector/cuda/context/context.h"
#include "nvector/cuda/device/future.h"

GnStatus gn_cuda_factor(const GnFactors* factors, const GnDispatch* dispatch,
                        size_t* singular_column) {
  cudaStream_t stream = dispatch->launch.stream;
  if (!singular_column) return gn_launch_status(gn_launch_factor(factors, NULL, stream));

  GnContext* context = dispatch->context;
  const GnReduction one_result = {.op = GN_MIN, .length = 1, .count = 1};
  GnTotal total = {0};
  GnFuture future = {&total, dispatch->managed, .status = gn_ok()};
  GnStatus status =
      context->backend->reserve(context->backend_state, &one_result, &dispatch->launch, &future);
  if (gn_failed(status)) return status;
  status = gn_launch_status(gn_launch_factor(factors, gn_future_scratch(&future, 1), stream));
  if (gn_failed(status)) {
    context->backend->cancel(&future);
    return status;
  }
  gn_context_count(context, GNOMON_COUNTER_WAITS, 1);
  status = gn_future_wait(context->backend, &future, true);
  if (!gn_failed(status)) *singular_column = (size_t)total.index;
  return status;
}
