// A place in a stream. Unlike the stream itself, it can still be waited for after the caller has
// destroyed that stream.
//
// Captured work does not run now, and CUDA cannot order it with work outside the graph. So a marker
// ignores streams that are being captured.
#pragma once

#include "common/status.h"

// A zeroed marker has not been set, and nothing has to wait for it.
typedef struct {
  cudaEvent_t event;
  unsigned long long stream_id;
} GnMarker;

// Moves the marker to the present end of the stream.
GnStatus gn_set_marker(GnMarker* marker, cudaStream_t stream);

// Makes future work on the stream follow the marker. The host does not wait.
GnStatus gn_follow_marker(const GnMarker* marker, cudaStream_t stream);

GnStatus gn_wait_for_marker(const GnMarker* marker);
void gn_destroy_marker(const GnMarker* marker);
