// The built-in helper's copies. Callers install these in helpers of their own, so nothing here may
// look at a helper's content.
#include <string.h>

#include "common/report.h"
#include "runtime/device.h"
#include "runtime/streams.h"
#include "sunmemory/helper.h"

static bool on_host(SUNMemory memory) {
  return memory->type == SUNMEMTYPE_HOST || memory->type == SUNMEMTYPE_PINNED;
}

static GnStatus copy(SUNMemory to, SUNMemory from, size_t bytes, cudaStream_t stream, bool wait) {
  if (bytes == 0) return gn_ok();
  if (!to || !to->ptr) return gn_failure(SUN_ERR_ARG_CORRUPT, "the destination is NULL");
  if (!from || !from->ptr) return gn_failure(SUN_ERR_ARG_CORRUPT, "the source is NULL");
  if (on_host(to) && on_host(from)) {
    memmove(to->ptr, from->ptr, bytes);
    return gn_ok();
  }
  GN_DEVICE_GUARD(guard);
  gn_relax_capture(GN_ONLY_DEVICE, &guard);
  const GnStatus status = gn_cuda_status(
      cudaMemcpyAsync(to->ptr, from->ptr, bytes, cudaMemcpyDefault, stream), "the copy failed");
  return wait && !gn_failed(status) ? gn_wait_for_stream(stream) : status;
}

SUNErrCode SUNMemoryHelper_Copy_Cuda(SUNMemoryHelper helper, SUNMemory to, SUNMemory from,
                                     size_t bytes, void* queue) {
  return gn_report_status(helper ? helper->sunctx : NULL, __func__,
                          copy(to, from, bytes, gn_stream_of_queue(helper, queue), true));
}

SUNErrCode SUNMemoryHelper_CopyAsync_Cuda(SUNMemoryHelper helper, SUNMemory to, SUNMemory from,
                                          size_t bytes, void* queue) {
  return gn_report_status(helper ? helper->sunctx : NULL, __func__,
                          copy(to, from, bytes, gn_stream_of_queue(helper, queue), false));
}
