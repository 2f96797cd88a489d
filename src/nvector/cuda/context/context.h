// What a vector shares with its clones, and with theirs. It dies with the last of them, so the
// library holds nothing once all vectors are gone, and never calls CUDA after main.
#pragma once

#include <stdatomic.h>

#include "nvector/cuda/context/dispatch.h"
#include "nvector/cuda/ir/backend.h"
#include "runtime/device.h"
#include "sunmemory/helper.h"

enum { GN_COUNTERS = GNOMON_COUNTER_BYTES_SAVED + 1 };

typedef struct GnQueue GnQueue;

struct GnContext {
  atomic_size_t references;
  const GnBackend* backend;
  void* backend_state;
  int device;               // or GN_ONLY_DEVICE
  atomic_int sticky_error;  // the mark: the SUNErrCode of the first failure
  GnHelperRef helper;       // for the backend's state, which may outlive any one member's helper
  _Atomic(GnQueue*) queue;  // NULL until a member is deferred
  atomic_bool has_queued;   // steps that are not yet on their stream
  _Atomic uint64_t counters[GN_COUNTERS];
};

// A family of one member, on the current one of `devices` GPUs.
GnStatus gn_context_new(GnomonBackend backend, int devices, SUNMemoryHelper helper,
                        GnContext** context);
GnContext* gn_context_retain(GnContext* context);
// The family's device must be current. `stream` is the leaving member's. family may be NULL.
void gn_context_release(GnContext* context, cudaStream_t stream);

static inline void gn_context_count(GnContext* context, GnomonCounter counter, size_t amount) {
  atomic_fetch_add_explicit(&context->counters[counter], amount, memory_order_relaxed);
}

void gn_set_sticky_error(GnContext* context, SUNErrCode code);

// The mark, as a failure to report again.
static inline GnStatus gn_sticky_error(GnContext* context) {
  return gn_failure(atomic_load_explicit(&context->sticky_error, memory_order_relaxed),
                    "the values cannot be trusted: an earlier operation on this vector or one of "
                    "its clones failed");
}
