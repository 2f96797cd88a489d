// Waiting for streams, and ordering one after another.
#pragma once

#include "common/status.h"

GnStatus gn_wait_for_stream(cudaStream_t stream);

// Makes future work on `later` follow what `earlier` holds now. The host does not wait.
GnStatus gn_order_streams(cudaStream_t earlier, cudaStream_t later);

GnStatus gn_stream_is_capturing(cudaStream_t stream, bool* capturing);

// A number that no other stream of the program has had or will have, unlike its handle, which the
// driver gives to the next new stream. It is never 0. The stream must not be under capture.
GnStatus gn_stream_id(cudaStream_t stream, unsigned long long* id);

// Waits for all work on the current device, that of destroyed streams included.
GnStatus gn_wait_for_device(void);
