// Deferred fusion: the steps that a family has been asked for and has not yet run.
//
// Every function takes the queue's lock, and launches under it, so that a thread which finds the
// queue empty knows that the steps are on the stream. A failure to run them marks the family.
#pragma once

#include "record/record.h"
#include "vector/family.h"

// What the queue must know of the call that a record comes from.
typedef struct {
  const GnLaunch* launch;
  bool may_overlap;  // its arrays may cover part of another
  bool exposed;      // the caller may look at one of them without asking, so the run ends here
  bool managed;
} GnDeferral;

// Gives the family a queue if it has none. It keeps it until the family dies.
GnStatus gn_queue_create(GnFamily* family);
void gn_queue_destroy(GnQueue* queue);

// These two need the family's device to be current.
GnStatus gn_queue_run(GnFamily* family, const GnRun* run, GnDeferral deferral);
GnStatus gn_queue_reduction(GnFamily* family, const GnReduction* reduction, GnDeferral deferral,
                            GnReal* results);

// The family must have a queue.
GnStatus gn_queue_flush(GnFamily* family);

static inline GnQueue* gn_queue_of(GnFamily* family) {
  return atomic_load_explicit(&family->queue, memory_order_acquire);
}

static inline GnStatus gn_flush(GnFamily* family) {
  return gn_queue_of(family) ? gn_queue_flush(family) : gn_ok();
}
