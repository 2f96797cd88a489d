#include "nvector/cuda/context/queue.h"

#include <stdlib.h>

#include "nvector/cuda/context/lock.h"
#include "nvector/cuda/ir/traffic.h"

struct GnQueue {
  GnLock lock;
  uintptr_t thread;  // that queued the steps
  GnLaunch launch;
  size_t runs;          // that the steps come from
  size_t eager_passes;  // what those would have cost one by one
  bool running;
  GnProgram program;
};

GnStatus gn_queue_create(GnFamily* family) {
  if (gn_queue_of(family)) return gn_ok();
  GnQueue* queue = calloc(1, sizeof *queue);
  if (!queue) return gn_failure(SUN_ERR_MALLOC_FAIL, "no host memory for the queue");
  GnQueue* none = NULL;
  if (!atomic_compare_exchange_strong(&family->queue, &none, queue)) gn_queue_destroy(queue);
  return gn_ok();
}

void gn_queue_destroy(GnQueue* queue) { free(queue); }

static bool has_steps(const GnQueue* queue) {
  return queue->program.step_count > 0 && !queue->running;
}

static void empty(GnFamily* family, GnQueue* queue) {
  gn_program_clear(&queue->program);
  queue->runs = queue->eager_passes = 0;
  atomic_store_explicit(&family->has_queued, false, memory_order_release);
}

// Empties the queue, whose program has just run with this outcome.
static GnStatus conclude(GnFamily* family, GnQueue* queue, GnStatus status) {
  const GnProgram* program = &queue->program;
  const size_t passes = gn_program_passes(program);
  if (gn_failed(status))
    gn_family_mark(family, status.code);
  else if ((queue->runs > 1 || program->reduction) && queue->eager_passes > passes)
    gn_family_count(family, GNOMON_COUNTER_BYTES_SAVED,
                    (queue->eager_passes - passes) * program->length * sizeof(GnReal));
  queue->running = false;
  empty(family, queue);
  return status;
}

static GnStatus flush(GnFamily* family, GnQueue* queue) {
  if (!has_steps(queue)) return gn_ok();
  const GnRun run = gn_program_run(&queue->program);
  queue->running = true;
  return conclude(family, queue,
                  queue->runs == 1 ? gn_execute_run(family, &run, &queue->launch)
                                   : gn_execute_program(family, &queue->program, &queue->launch));
}

static bool continues(const GnQueue* queue, size_t length, const GnLaunch* launch) {
  return queue->thread == gn_holder(&queue->lock) && queue->program.length == length &&
         queue->launch.stream == launch->stream;
}

// ---- Steps

// Queues as many steps of the run as fit, and returns how many that is.
GN_INLINE size_t add_steps(GnQueue* queue, const GnRoute* route, const GnRun* run) {
  const GnRun added = {run->length, gn_program_add_steps(&queue->program, run, route->given),
                       run->steps};
  queue->runs += added.count > 0;
  queue->eager_passes += gn_run_passes(&added);
  return added.count;
}

// For steps that could not join the program, or that must not be left in it.
__attribute__((noinline)) static GnStatus start_again(GnQueue* queue, const GnRoute* route,
                                                      const GnRun* rest) {
  GnFamily* family = route->family;
  const GnStatus status = flush(family, queue);
  if (gn_failed(status) || rest->count == 0) return status;

  // The rest starts the next program, unless that would end with it or has no room even so.
  if (!route->exposed && !queue->running) {
    queue->thread = gn_holder(&queue->lock);
    queue->launch = route->launch;
    queue->program.length = rest->length;
    atomic_store_explicit(&family->has_queued, true, memory_order_relaxed);
    if (add_steps(queue, route, rest) == rest->count) return gn_ok();
    empty(family, queue);
  }
  return gn_execute_run(family, rest, &route->launch);
}

GnStatus gn_queue_run(const GnRoute* route, const GnRun* run) {
  GnQueue* queue = gn_queue_of(route->family);
  const GnLaunch* launch = &route->launch;
  gn_lock(&queue->lock);
  const bool joins = has_steps(queue) && continues(queue, run->length, launch) &&
                     queue->launch.threads == launch->threads &&
                     queue->launch.max_blocks == launch->max_blocks;
  const size_t added = joins ? add_steps(queue, route, run) : 0;
  GnStatus status = gn_ok();
  if (added < run->count || route->exposed)
    status =
        start_again(queue, route, &(GnRun){run->length, run->count - added, run->steps + added});
  gn_unlock(&queue->lock);
  return status;
}

// ---- What ends them

GnStatus gn_queue_reduction(const GnRoute* route, const GnReduction* reduction,
                            GnPending* pending) {
  GnFamily* family = route->family;
  GnQueue* queue = gn_queue_of(family);
  gn_lock(&queue->lock);
  const bool fused = has_steps(queue) && continues(queue, reduction->length, &route->launch) &&
                     gn_can_fuse(route, reduction) &&
                     gn_program_end_with(&queue->program, reduction, route->given);
  GnStatus status;
  if (fused) {
    queue->eager_passes += gn_reduction_passes(reduction);
    queue->running = true;
    status =
        conclude(family, queue, gn_execute_reduction(route, &queue->program, reduction, pending));
  } else {
    status = flush(family, queue);
  }
  gn_unlock(&queue->lock);
  return fused || gn_failed(status) ? status
                                    : gn_execute_reduction(route, NULL, reduction, pending);
}

GnStatus gn_queue_flush(GnFamily* family) {
  GnQueue* queue = gn_queue_of(family);
  int previous = GN_ONLY_DEVICE;
  gn_lock(&queue->lock);
  GnStatus status = has_steps(queue) ? gn_enter_device(family->device, &previous) : gn_ok();
  if (gn_failed(status))
    gn_family_mark(family, status.code);
  else
    status = flush(family, queue);
  gn_unlock(&queue->lock);
  gn_leave_device(previous);
  return status;
}
