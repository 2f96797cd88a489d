#include "nvector/cuda/context/execute.h"

#include "nvector/cuda/ir/traffic.h"

// Counts work unless it failed, and passes its outcome on.
static GnStatus count(GnContext* context, GnStatus status, size_t launches, size_t elements,
                      bool waited) {
  if (gn_failed(status)) return status;
  gn_context_count(context, GNOMON_COUNTER_LAUNCHES, launches);
  gn_context_count(context, GNOMON_COUNTER_BYTES_MOVED, elements * sizeof(GnReal));
  if (waited) gn_context_count(context, GNOMON_COUNTER_WAITS, 1);
  return status;
}

GnStatus gn_execute(GnContext* context, const GnWork* work, const GnLaunch* launch,
                    GnFuture* future) {
  const GnStatus status = context->backend->run(work, launch, future);
  return count(context, status, 1, gn_work_passes(work) * work->length, work->reduction != NULL);
}

GnStatus gn_execute_search(GnContext* context, const GnLargestSearch* search,
                           const GnLaunch* launch, size_t* index) {
  const GnStatus status = context->backend->search(context->backend_state, search, launch, index);
  return count(context, status, 1, 2 * search->length, true);
}

GnStatus gn_execute_scatter(GnContext* context, GnScatter* scatter, const GnLaunch* launch,
                            GnBadIndex* bad_index) {
  const GnBackend* backend = context->backend;
  GnStatus status = backend->find_bad_index(context->backend_state, scatter, launch, bad_index);
  if (gn_failed(count(context, status, 1, 0, true)) || bad_index->found) return status;

  SUNMemoryHelper helper = context->helper.helper;
  SUNMemory copies = NULL;
  if (scatter->parts > 1)
    status = gn_helper_alloc(helper, gn_copy_bytes(scatter), backend->memory_type, launch->stream,
                             &copies);
  if (gn_failed(status)) return status;
  scatter->copies = copies ? copies->ptr : NULL;
  status = backend->scatter(scatter, launch);
  gn_helper_free(helper, copies, launch->stream);
  return count(context, status, scatter->parts > 1 ? 2 : 1, 3 * scatter->count, false);
}
