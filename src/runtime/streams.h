// Waiting for streams, and ordering one after another.
#pragma once

#include "common/status.h"

GnStatus gn_wait_for_stream(cudaStream_t stream);

// Makes future work on `later` follow what `earlier` holds now. The host does not wait.
GnStatus gn_order_streams(cudaStream_t earlier, cudaStream_t later);

GnStatus gn_stream_is_capturing(cudaStream_t stream, bool* capturing);
