// Moving memory that may have unfinished work from one stream to another.
#pragma once

#include "nvector/cuda/context/context.h"

// What a vector or a buffer knows of the work on its stream.
typedef struct {
  unsigned long long stream_id;  // of the stream when it was set, or 0 if that is not known
  atomic_bool has_pending_work;  // work on the memory may be unfinished
} GnStreamUse;

static inline bool gn_has_pending_work(const GnStreamUse* use) {
  return atomic_load_explicit(&use->has_pending_work, memory_order_relaxed);
}

static inline void gn_set_pending_work(GnStreamUse* use, bool pending) {
  // Threads may share an input. Storing only when the flag changes keeps them from contending for
  // its cache line.
  if (gn_has_pending_work(use) != pending)
    atomic_store_explicit(&use->has_pending_work, pending, memory_order_relaxed);
}

// Makes sure that work on `to` cannot overtake the work on `from`, which may have been destroyed.
GnStatus gn_move_to_stream(GnContext* context, GnStreamUse* use, cudaStream_t from,
                           cudaStream_t to);
