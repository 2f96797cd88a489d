// What a vector shares with its clones, and with theirs. It dies with the last of them, so the
// library holds nothing once all vectors are gone, and never calls CUDA after main.
#pragma once

#include <stdatomic.h>

#include "nvector/cuda/context/route.h"
#include "nvector/cuda/ir/backend.h"
#include "runtime/device.h"
#include "sunmemory/helper.h"

enum { GN_COUNTERS = GNOMON_COUNTER_BYTES_SAVED + 1 };

typedef struct GnQueue GnQueue;

struct GnFamily {
  atomic_size_t members;
  const GnBackend* backend;
  void* backend_state;
  int device;               // or GN_ONLY_DEVICE
  atomic_int failure;       // the mark: the SUNErrCode of the first failure
  GnHelperRef helper;       // for the backend's state, which may outlive any one member's helper
  _Atomic(GnQueue*) queue;  // NULL until a member is deferred
  atomic_bool has_queued;   // steps that are not yet on their stream
  _Atomic uint64_t counters[GN_COUNTERS];
};

// A family of one member, on the current one of `devices` GPUs.
GnStatus gn_family_new(GnomonBackend backend, int devices, SUNMemoryHelper helper,
                       GnFamily** family);
GnFamily* gn_family_join(GnFamily* family);
// The family's device must be current. `stream` is the leaving member's. family may be NULL.
void gn_family_leave(GnFamily* family, cudaStream_t stream);

static inline void gn_family_count(GnFamily* family, GnomonCounter counter, size_t amount) {
  atomic_fetch_add_explicit(&family->counters[counter], amount, memory_order_relaxed);
}

void gn_family_mark(GnFamily* family, SUNErrCode code);

// The mark, as a failure to report again.
static inline GnStatus gn_family_failure(GnFamily* family) {
  return gn_failure(atomic_load_explicit(&family->failure, memory_order_relaxed),
                    "the values cannot be trusted: an earlier operation on this vector or one of "
                    "its clones failed");
}
