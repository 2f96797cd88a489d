// A context is what a constructed vector, its root, shares with all its clones. It has nothing to
// do with a SUNContext or a CUDA context. It is freed with its last reference, so the library holds
// nothing once all vectors are gone, and never calls CUDA after main.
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
  int device;                      // or GN_ONLY_DEVICE, or GN_NO_DEVICE
  atomic_int sticky_error;         // the SUNErrCode of the first failure
  GnHelperRef helper;              // for the backend's state, which may outlive any one vector
  _Atomic(GnQueue*) queue;         // NULL until kernel fusion is first turned on
  atomic_bool has_queued;          // steps that are not yet on their stream
  atomic_bool streams_may_change;  // a policy on the GPU has overridden stream(); see queue.h
  atomic_size_t share_epoch;       // how many times one of its vectors has become shared
  atomic_bool warned;              // about the use of a stale host array
  atomic_bool
      expects_max_norm;  // it was the latest choice for one of its vectors; see error_norm.c
  _Atomic uint64_t counters[GN_COUNTERS];
};

// A context with one reference, on the current one of `devices` GPUs.
GnStatus gn_context_new(GnomonBackend backend, int devices, SUNMemoryHelper helper,
                        GnContext** context);
GnContext* gn_context_retain(GnContext* context);
// The context's device must be current. If this is the last reference, the context's memory is
// freed on `stream`. `context` may be NULL.
void gn_context_release(GnContext* context, cudaStream_t stream);

// Whether the context's backend computes in ordinary host memory.
static inline bool gn_is_on_host(const GnContext* context) {
  return context->backend->memory_type == SUNMEMTYPE_HOST;
}

static inline SUNMemoryType gn_memory_type(const GnContext* context, bool managed) {
  return managed && !gn_is_on_host(context) ? SUNMEMTYPE_UVM : context->backend->memory_type;
}

static inline void gn_context_count(GnContext* context, GnomonCounter counter, size_t amount) {
  atomic_fetch_add_explicit(&context->counters[counter], amount, memory_order_relaxed);
}

// Flushes, and waits for `stream` unless that is being captured. A failure sets the sticky error.
// So does a capture elsewhere that forbids the use of stream 0, if the wait is `for_host_access`.
GnStatus gn_context_wait(GnContext* context, cudaStream_t stream, bool for_host_access);

static inline void gn_set_sticky_error(GnContext* context, SUNErrCode code) {
  int unmarked = SUN_SUCCESS;
  (void)atomic_compare_exchange_strong(&context->sticky_error, &unmarked, code);
}

// The sticky error, as a failure to report again. Its code is SUN_SUCCESS if there is none.
static inline GnStatus gn_sticky_error(GnContext* context) {
  return gn_failure(atomic_load_explicit(&context->sticky_error, memory_order_relaxed),
                    "the values cannot be trusted: an earlier operation on this vector or one of "
                    "its clones failed");
}
