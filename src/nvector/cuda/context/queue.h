// Deferred fusion: the steps that a family has been asked for and has not yet run.
//
// Every function takes the queue's lock, and launches under it, so that a thread which finds the
// queue empty knows that the steps are on the stream. A failure to run them marks the family.
#pragma once

#include "nvector/cuda/context/context.h"

// Gives the family a queue if it has none. It keeps it until the family dies.
GnStatus gn_queue_create(GnContext* context);
void gn_queue_destroy(GnQueue* queue);

// Runs the work of one call, or defers it if the route allows. `future` is needed only if the work
// has a reduction. The family's device must be current.
GnStatus gn_submit(const GnDispatch* dispatch, const GnWork* work, GnFuture* future);

// The family must have a queue.
GnStatus gn_queue_flush(GnContext* context);

static inline GnQueue* gn_queue_of(GnContext* context) {
  return atomic_load_explicit(&context->queue, memory_order_acquire);
}

// Whether all the family's steps are on their stream. It needs no lock.
static inline bool gn_queue_is_idle(GnContext* context) {
  return !atomic_load_explicit(&context->has_queued, memory_order_acquire);
}

static inline GnStatus gn_flush(GnContext* context) {
  return gn_queue_is_idle(context) ? gn_ok() : gn_queue_flush(context);
}
