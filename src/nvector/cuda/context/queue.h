// Deferred fusion: the steps that a family has been asked for and has not yet run.
//
// Every function takes the queue's lock, and launches under it, so that a thread which finds the
// queue empty knows that the steps are on the stream. A failure to run them marks the family.
#pragma once

#include "nvector/cuda/context/family.h"

// Gives the family a queue if it has none. It keeps it until the family dies.
GnStatus gn_queue_create(GnFamily* family);
void gn_queue_destroy(GnQueue* queue);

// Runs the work of one call, or defers it if the route allows. `future` is needed only if the work
// has a reduction. The family's device must be current.
GnStatus gn_submit(const GnRoute* route, const GnWork* work, GnFuture* future);

// The family must have a queue.
GnStatus gn_queue_flush(GnFamily* family);

static inline GnQueue* gn_queue_of(GnFamily* family) {
  return atomic_load_explicit(&family->queue, memory_order_acquire);
}

// Whether all the family's steps are on their stream. It needs no lock.
static inline bool gn_queue_is_idle(GnFamily* family) {
  return !atomic_load_explicit(&family->has_queued, memory_order_acquire);
}

static inline GnStatus gn_flush(GnFamily* family) {
  return gn_queue_is_idle(family) ? gn_ok() : gn_queue_flush(family);
}
