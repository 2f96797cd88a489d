#include "nvector/cuda/context/stream_move.h"

#include "runtime/streams.h"

static GnStatus order(GnStreamUse* use, cudaStream_t from, cudaStream_t to, unsigned long long id) {
  if (!gn_has_pending_work(use) || (from == to && id == use->stream_id)) return gn_ok();
  if (!from) return gn_order_streams(from, to);

  // Any other stream may have been destroyed by now, so no event can be recorded on it.
  const GnStatus status = gn_wait_for_device_beside_captures();
  if (!gn_failed(status)) gn_set_pending_work(use, false);
  return status;
}

GnStatus gn_move_to_stream(GnContext* context, GnStreamUse* use, cudaStream_t from,
                           cudaStream_t to) {
  if (!from && !to) return gn_ok();
  GN_DEVICE_GUARD(guard);
  bool capturing = false;
  unsigned long long id = 0;
  GnStatus status = gn_enter_device(context->device, &guard);
  if (!gn_failed(status)) status = gn_stream_is_capturing(to, &capturing);
  // Waiting would invalidate the capture. Whoever launches the graph has to order it after earlier
  // work.
  if (!gn_failed(status) && !capturing) status = gn_stream_id(to, &id);
  if (!gn_failed(status) && !capturing) status = order(use, from, to, id);
  if (!gn_failed(status)) use->stream_id = id;
  return status;
}
