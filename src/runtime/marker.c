#include "runtime/marker.h"

#include "runtime/streams.h"

// Leaves *id alone if a capture keeps the stream from running work now.
static GnStatus id_unless_captured(cudaStream_t stream, unsigned long long* id) {
  bool capturing = false;
  const GnStatus status = gn_stream_is_capturing(stream, &capturing);
  if (gn_is_blocked_by_capture(status)) return gn_ok();
  return gn_failed(status) || capturing ? status : gn_stream_id(stream, id);
}

GnStatus gn_set_marker(GnMarker* marker, cudaStream_t stream) {
  unsigned long long id = 0;
  const GnStatus status = id_unless_captured(stream, &id);
  if (gn_failed(status) || id == 0) return status;
  cudaError_t error = marker->event
                          ? cudaSuccess
                          : cudaEventCreateWithFlags(&marker->event, cudaEventDisableTiming);
  if (error == cudaSuccess) error = cudaEventRecord(marker->event, stream);
  if (error == cudaSuccess) marker->stream_id = id;
  return gn_cuda_status(error, "cannot record an event after deferred work");
}

GnStatus gn_follow_marker(const GnMarker* marker, cudaStream_t stream) {
  if (marker->stream_id == 0) return gn_ok();
  unsigned long long id = marker->stream_id;
  const GnStatus status = id_unless_captured(stream, &id);
  if (gn_failed(status) || id == marker->stream_id) return status;
  return gn_cuda_status(cudaStreamWaitEvent(stream, marker->event, 0),
                        "cannot order the stream after deferred work");
}

GnStatus gn_wait_for_marker(const GnMarker* marker) {
  if (marker->stream_id == 0) return gn_ok();
  return gn_cuda_status(cudaEventSynchronize(marker->event), "waiting for deferred work failed");
}

void gn_destroy_marker(const GnMarker* marker) {
  if (marker->event) (void)gn_cuda_status(cudaEventDestroy(marker->event), "");
}
