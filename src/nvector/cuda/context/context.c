#include "nvector/cuda/context/context.h"

#include <stdlib.h>

#include "nvector/cuda/context/queue.h"
#include "nvector/cuda/device/backend.h"
#include "nvector/cuda/host/backend.h"
#include "runtime/streams.h"

GnStatus gn_context_new(GnomonBackend backend, int devices, SUNMemoryHelper helper,
                        GnContext** context) {
  GnContext* made = calloc(1, sizeof *made);
  if (!made) return gn_failure(SUN_ERR_MALLOC_FAIL, "no host memory for the vector");
  made->backend = backend == GNOMON_BACKEND_CUDA ? &gn_cuda_backend : &gn_host_backend;
  made->device = devices > 0 ? GN_ONLY_DEVICE : GN_NO_DEVICE;
  GnStatus status = gn_cuda_status(devices > 1 ? cudaGetDevice(&made->device) : cudaSuccess,
                                   "cannot tell which device is current");
  if (!gn_failed(status)) status = gn_helper_share(helper, &made->helper);
  if (!gn_failed(status))
    status = made->backend->create_state(made->helper.helper, &made->backend_state);
  if (gn_failed(status)) {
    gn_helper_release(made->helper);
    free(made);
    return status;
  }
  atomic_init(&made->references, 1);
  atomic_init(&made->sticky_error, SUN_SUCCESS);
  *context = made;
  return status;
}

GnContext* gn_context_retain(GnContext* context) {
  atomic_fetch_add_explicit(&context->references, 1, memory_order_relaxed);
  return context;
}

void gn_context_release(GnContext* context, cudaStream_t stream) {
  if (!context || atomic_fetch_sub_explicit(&context->references, 1, memory_order_acq_rel) > 1)
    return;
  gn_queue_destroy(gn_queue_of(context));
  context->backend->destroy_state(context->backend_state, stream);
  gn_helper_release(context->helper);
  free(context);
}

GnStatus gn_context_wait(GnContext* context, cudaStream_t stream, bool for_host_access) {
  bool capturing = false;
  GN_DEVICE_GUARD(guard);
  GnStatus status = gn_enter_device(context->device, &guard);
  if (!gn_failed(status)) status = gn_flush_before(context, stream);
  if (!gn_failed(status)) status = context->backend->is_capturing(stream, &capturing);
  if (gn_is_blocked_by_capture(status) && !for_host_access) return gn_ok();
  if (!gn_failed(status) && !capturing) status = context->backend->wait_for_stream(stream);
  if (gn_failed(status)) gn_set_sticky_error(context, status.code);
  return status;
}
