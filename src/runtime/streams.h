// Waiting for streams, and ordering one after another.
#pragma once

#include "common/status.h"

GnStatus gn_wait_for_stream(cudaStream_t stream);

// Makes future work on `later` follow what `earlier` holds now. The host does not wait.
GnStatus gn_order_streams(cudaStream_t earlier, cudaStream_t later);

GnStatus gn_stream_is_capturing(cudaStream_t stream, bool* capturing);

// Whether this is how a call on stream 0 fails while a blocking stream is being captured.
static inline bool gn_is_blocked_by_capture(GnStatus status) {
  return status.cuda == cudaErrorStreamCaptureImplicit;
}

// A number that no other stream of the program has had or will have, unlike its handle, which the
// driver gives to the next new stream. It is never 0. The stream must not be under capture.
GnStatus gn_stream_id(cudaStream_t stream, unsigned long long* id);

// These wait for all work on the current device, that of destroyed streams included. The first
// invalidates every graph capture that is under way, so it is for use after a failure.
GnStatus gn_wait_for_device(void);
GnStatus gn_wait_for_device_beside_captures(void);
