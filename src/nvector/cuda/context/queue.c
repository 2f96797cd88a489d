#include "nvector/cuda/context/queue.h"

#include <pthread.h>
#include <stdlib.h>

#include "nvector/cuda/context/execute.h"
#include "nvector/cuda/ir/traffic.h"
#include "runtime/marker.h"
#include "runtime/streams.h"

struct GnQueue {
  pthread_mutex_t lock;
  pthread_t thread;  // that queued the steps
  GnLaunch launch;
  size_t calls;         // that were fused into the program
  size_t eager_passes;  // the passes over memory that those calls would have made unfused
  GnFusedProgram program;
  GnMarker marker;  // after the latest program, if streams may change
};

GnStatus gn_queue_create(GnContext* context) {
  if (gn_queue_of(context)) return gn_ok();
  GnQueue* queue = calloc(1, sizeof *queue);
  if (!queue || pthread_mutex_init(&queue->lock, NULL) != 0) {
    free(queue);
    return gn_failure(SUN_ERR_MALLOC_FAIL, "no host memory for the queue");
  }
  GnQueue* none = NULL;
  if (!atomic_compare_exchange_strong(&context->queue, &none, queue)) gn_queue_destroy(queue);
  return gn_ok();
}

void gn_queue_destroy(GnQueue* queue) {
  if (!queue) return;
  gn_destroy_marker(&queue->marker);
  (void)pthread_mutex_destroy(&queue->lock);
  free(queue);
}

static bool has_steps(const GnQueue* queue) { return queue->program.step_count > 0; }

static void empty(GnContext* context, GnQueue* queue) {
  gn_program_clear(&queue->program);
  queue->calls = queue->eager_passes = 0;
  atomic_store_explicit(&context->has_queued, false, memory_order_release);
}

// Launches the program and empties the queue. `future` is needed only if it ends with a reduction.
static GnStatus run_program(GnContext* context, GnQueue* queue, const GnLaunch* launch,
                            GnFuture* future) {
  GnWork work = gn_program_work(&queue->program);
  if (queue->calls == 1) work.slots = NULL;  // nothing was fused
  GnStatus status = gn_execute(context, &work, launch, future);
  if (!gn_failed(status) && gn_streams_may_change(context)) {
    status = gn_set_marker(&queue->marker, launch->stream);
    if (gn_failed(status)) (void)gn_wait_for_device();  // nothing else would wait for the kernel
  }

  const size_t passes = gn_work_passes(&work);
  if (gn_failed(status))
    gn_set_sticky_error(context, status.code);
  else if (queue->eager_passes > passes)
    gn_context_count(context, GNOMON_COUNTER_BYTES_SAVED,
                     (queue->eager_passes - passes) * work.length * sizeof(GnReal));
  empty(context, queue);
  return status;
}

static GnStatus flush(GnContext* context, GnQueue* queue) {
  return has_steps(queue) ? run_program(context, queue, &queue->launch, NULL) : gn_ok();
}

static GnStatus flush_before(GnContext* context, GnQueue* queue, cudaStream_t stream) {
  const GnStatus status = flush(context, queue);
  return gn_failed(status) ? status : gn_follow_marker(&queue->marker, stream);
}

static bool continues(const GnQueue* queue, size_t length, const GnLaunch* launch) {
  return has_steps(queue) && pthread_equal(queue->thread, pthread_self()) &&
         queue->program.length == length && queue->launch.stream == launch->stream;
}

// ---- Steps

// Queues as many of the steps as fit, and returns how many that is.
static size_t add_steps(GnQueue* queue, const GnDispatch* dispatch, const GnWork* work) {
  const size_t added = gn_program_add_steps(&queue->program, work, dispatch->user_owned);
  queue->calls += added > 0;
  queue->eager_passes += gn_step_passes(work->steps, added);
  return added;
}

// Starts a program with these steps. Returns false, and leaves the queue empty, unless all fit.
static bool start_program(GnQueue* queue, const GnDispatch* dispatch, const GnWork* work) {
  queue->thread = pthread_self();
  queue->launch = dispatch->launch;
  queue->program.length = work->length;
  atomic_store_explicit(&dispatch->context->has_queued, true, memory_order_relaxed);
  if (add_steps(queue, dispatch, work) == work->step_count) return true;
  empty(dispatch->context, queue);
  return false;
}

static GnStatus defer_steps(GnQueue* queue, const GnDispatch* dispatch, const GnWork* work) {
  const GnLaunch* launch = &dispatch->launch;
  const bool joins = continues(queue, work->length, launch) &&
                     queue->launch.threads == launch->threads &&
                     queue->launch.max_blocks == launch->max_blocks;
  const size_t added = joins ? add_steps(queue, dispatch, work) : 0;
  // Operations on a shared vector are launched before the call returns.
  const bool shared =
      dispatch->shared || dispatch->share_epoch != gn_share_epoch(dispatch->context);
  if (added == work->step_count && !shared) return gn_ok();

  const GnStatus status = flush_before(dispatch->context, queue, launch->stream);
  if (gn_failed(status) || added == work->step_count) return status;
  const GnWork rest = {work->length, work->step_count - added, .steps = work->steps + added};
  if (!shared && start_program(queue, dispatch, &rest)) return gn_ok();
  return gn_execute(dispatch->context, &rest, launch, NULL);
}

// ---- Reductions

static bool fuse_reduction(GnQueue* queue, const GnDispatch* dispatch,
                           const GnReduction* reduction) {
  if (!continues(queue, reduction->length, &dispatch->launch) ||
      !dispatch->context->backend->can_fuse(reduction) ||
      !gn_program_end_with(&queue->program, reduction, dispatch->user_owned))
    return false;
  queue->calls++;
  queue->eager_passes += gn_reduction_passes(reduction);
  return true;
}

// ---- Submitting and flushing

GnStatus gn_submit(const GnDispatch* dispatch, const GnWork* work, GnFuture* future) {
  GnContext* context = dispatch->context;
  if (!dispatch->deferred) return gn_execute(context, work, &dispatch->launch, future);

  GnQueue* queue = gn_queue_of(context);
  GnStatus status;
  bool submitted = true;
  (void)pthread_mutex_lock(&queue->lock);
  if (!work->reduction) {
    status = defer_steps(queue, dispatch, work);
  } else if (fuse_reduction(queue, dispatch, work->reduction)) {
    status = run_program(context, queue, &dispatch->launch, future);
  } else {
    status = flush_before(context, queue, dispatch->launch.stream);
    submitted = false;
  }
  (void)pthread_mutex_unlock(&queue->lock);
  // A reduction on its own runs outside the lock, so that other threads need not wait for it.
  return submitted || gn_failed(status) ? status
                                        : gn_execute(context, work, &dispatch->launch, future);
}

GnStatus gn_queue_flush(GnContext* context, const cudaStream_t* next) {
  GnQueue* queue = gn_queue_of(context);
  GN_DEVICE_GUARD(guard);
  (void)pthread_mutex_lock(&queue->lock);
  GnStatus status = has_steps(queue) || next ? gn_switch_device(context->device, &guard) : gn_ok();
  if (!gn_failed(status))
    status = next ? flush_before(context, queue, *next) : flush(context, queue);
  if (gn_failed(status)) gn_set_sticky_error(context, status.code);
  (void)pthread_mutex_unlock(&queue->lock);
  return status;
}

GnStatus gn_flush_for_freeing(GnContext* context, bool free_is_immediate) {
  if (gn_queue_is_idle(context)) return gn_ok();
  GnQueue* queue = gn_queue_of(context);
  GN_DEVICE_GUARD(guard);
  (void)pthread_mutex_lock(&queue->lock);
  const bool needs_marker = free_is_immediate && has_steps(queue);
  GnStatus status = gn_enter_device(context->device, &guard);
  if (!gn_failed(status)) status = flush(context, queue);
  if (!gn_failed(status) && needs_marker)
    status = gn_set_marker(&queue->marker, queue->launch.stream);
  if (!gn_failed(status)) status = gn_wait_for_marker(&queue->marker);
  if (gn_failed(status)) gn_set_sticky_error(context, status.code);
  (void)pthread_mutex_unlock(&queue->lock);
  return status;
}

GnStatus gn_flush_for_sharing(GnContext* context) {
  atomic_fetch_add_explicit(&context->share_epoch, 1, memory_order_release);
  return gn_queue_of(context) ? gn_queue_flush(context, NULL) : gn_ok();
}
