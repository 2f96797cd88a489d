// Kernel fusion: the steps that calls on a context's vectors have asked for, and that have not
// yet been launched.
//
// Every function takes the queue's lock, and launches under it, so that a thread which finds the
// queue empty knows that the steps are on the stream. If their launch fails, the context gets a
// sticky error. None of the user's code runs under the lock, so an exception cannot leave it held.
//
// Steps reach their stream late, perhaps after the program has synchronised with it. If a policy's
// stream() then gives another stream, the program has no reason to order the two, and the old one
// may be gone by the next call. So where streams may change, the queue sets a marker after each
// launch, and later work follows that.
#pragma once

#include "nvector/cuda/context/context.h"

// Gives the context a queue if it has none. The queue lasts as long as the context.
GnStatus gn_queue_create(GnContext* context);
void gn_queue_destroy(GnQueue* queue);

// Launches the work of one call, or queues it if the dispatch allows. `future` is needed only if
// the work has a reduction. The context's device must be current.
GnStatus gn_submit(const GnDispatch* dispatch, const GnWork* work, GnFuture* future);

// The part of gn_flush and gn_flush_before that takes the lock. The context must have a queue.
GnStatus gn_queue_flush(GnContext* context, const cudaStream_t* next);

static inline GnQueue* gn_queue_of(GnContext* context) {
  return atomic_load_explicit(&context->queue, memory_order_acquire);
}

static inline bool gn_streams_may_change(GnContext* context) {
  return atomic_load_explicit(&context->streams_may_change, memory_order_relaxed);
}

// Whether new work can go ahead without a flush. It needs no lock.
static inline bool gn_queue_is_idle(GnContext* context) {
  return !atomic_load_explicit(&context->has_queued, memory_order_acquire) &&
         !(gn_streams_may_change(context) && gn_queue_of(context));
}

static inline GnStatus gn_flush(GnContext* context) {
  return gn_queue_is_idle(context) ? gn_ok() : gn_queue_flush(context, NULL);
}

// Flushes before work on one of the context's vectors, whose stream is now `stream`.
static inline GnStatus gn_flush_before(GnContext* context, cudaStream_t stream) {
  return gn_queue_is_idle(context) ? gn_ok() : gn_queue_flush(context, &stream);
}

// Flushes before a vector's memory is freed. It waits for the launch if the free could otherwise
// overtake it, because streams may change or because the free may ignore streams.
GnStatus gn_flush_for_freeing(GnContext* context, bool free_is_immediate);

// Flushes for a vector that has just become shared. Another thread may be in the middle of a call
// that reads the vector, and have found it not yet shared. That call sees the share epoch
// change, and launches its steps instead of leaving them queued.
GnStatus gn_flush_for_sharing(GnContext* context);

static inline size_t gn_share_epoch(GnContext* context) {
  return atomic_load_explicit(&context->share_epoch, memory_order_acquire);
}
