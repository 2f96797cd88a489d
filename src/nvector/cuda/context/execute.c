#include "nvector/cuda/context/execute.h"

#include "nvector/cuda/ir/traffic.h"

// Counts work unless it failed, and passes its outcome on.
static GnStatus count(GnFamily* family, GnStatus status, size_t launches, size_t elements,
                      bool waited) {
  if (gn_failed(status)) return status;
  gn_family_count(family, GNOMON_COUNTER_LAUNCHES, launches);
  gn_family_count(family, GNOMON_COUNTER_BYTES_MOVED, elements * sizeof(GnReal));
  if (waited) gn_family_count(family, GNOMON_COUNTER_WAITS, 1);
  return status;
}

GnStatus gn_execute(GnFamily* family, const GnWork* work, const GnLaunch* launch,
                    GnFuture* future) {
  size_t launches = 0;
  const GnStatus status =
      family->backend->run(family->backend_state, work, launch, future, &launches);
  return count(family, status, launches, gn_work_passes(work) * work->length,
               work->reduction != NULL);
}

GnStatus gn_execute_scatter(GnFamily* family, GnScatter* scatter, const GnLaunch* launch,
                            GnStray* stray) {
  const GnBackend* backend = family->backend;
  GnStatus status = backend->find_stray(family->backend_state, scatter, launch, stray);
  if (gn_failed(count(family, status, 1, 0, true)) || stray->found) return status;

  SUNMemoryHelper helper = family->helper.helper;
  SUNMemory copies = NULL;
  if (scatter->parts > 1)
    status = gn_helper_alloc(helper, gn_copy_bytes(scatter), backend->memory_type, launch->stream,
                             &copies);
  if (gn_failed(status)) return status;
  scatter->copies = copies ? copies->ptr : NULL;
  status = backend->scatter(scatter, launch);
  gn_helper_free(helper, copies, launch->stream);
  return count(family, status, scatter->parts > 1 ? 2 : 1, 3 * scatter->count, false);
}
