#include "nvector/cuda/context/execute.h"

#include "nvector/cuda/device/executor.h"
#include "nvector/cuda/host/executor.h"
#include "nvector/cuda/ir/traffic.h"

static bool on_gpu(const GnFamily* family) { return family->backend == GNOMON_BACKEND_CUDA; }

// Counts work unless it failed, and passes its outcome on.
static GnStatus count(GnFamily* family, GnStatus status, size_t launches, size_t elements,
                      bool waited) {
  if (gn_failed(status)) return status;
  gn_family_count(family, GNOMON_COUNTER_LAUNCHES, launches);
  gn_family_count(family, GNOMON_COUNTER_BYTES_MOVED, elements * sizeof(GnReal));
  if (waited) gn_family_count(family, GNOMON_COUNTER_WAITS, 1);
  return status;
}

GnStatus gn_execute_run(GnFamily* family, const GnRun* run, const GnLaunch* launch) {
  size_t launches = 1;
  GnStatus status = gn_ok();
  if (on_gpu(family))
    status = gn_cuda_run(run, launch, &launches);
  else
    gn_host_run(run);
  return count(family, status, launches, gn_run_passes(run) * run->length, false);
}

GnStatus gn_execute_program(GnFamily* family, const GnProgram* program, const GnLaunch* launch) {
  GnStatus status = gn_ok();
  if (on_gpu(family))
    status = gn_cuda_run_program(program, launch);
  else
    gn_host_run_program(program, NULL);
  return count(family, status, 1, gn_program_passes(program) * program->length, false);
}

bool gn_can_fuse(const GnRoute* route, const GnReduction* reduction) {
  return !on_gpu(route->family) || gn_can_end_program(reduction, &route->launch);
}

GnStatus gn_execute_reduction(const GnRoute* route, const GnProgram* program,
                              const GnReduction* reduction, GnPending* pending) {
  GnFamily* family = route->family;
  GnStatus status = gn_ok();
  if (on_gpu(family))
    status = gn_cuda_reduce(program, reduction, &route->launch, &family->pool, pending);
  else if (program)
    gn_host_run_program(program, pending->totals);
  else
    gn_host_reduce(reduction, pending->totals);
  pending->managed = route->managed;
  const size_t passes = program ? gn_program_passes(program) : gn_reduction_passes(reduction);
  return count(family, status, 1, passes * reduction->length, true);
}

GnStatus gn_execute_scatter(const GnRoute* route, GnScatter* scatter, GnStray* stray) {
  GnFamily* family = route->family;
  SUNMemoryHelper helper = family->helper.helper;
  cudaStream_t stream = route->launch.stream;
  GnStatus status = gn_ok();
  if (on_gpu(family))
    status = gn_cuda_find_stray(scatter, &route->launch, &family->pool, stray);
  else
    *stray = gn_host_find_stray(scatter);
  if (gn_failed(count(family, status, 1, 0, true)) || stray->found) return status;

  SUNMemory copies = NULL;
  if (scatter->parts > 1)
    status = gn_helper_alloc(helper, gn_copy_bytes(scatter),
                             on_gpu(family) ? SUNMEMTYPE_DEVICE : SUNMEMTYPE_HOST, stream, &copies);
  if (gn_failed(status)) return status;
  scatter->copies = copies ? copies->ptr : NULL;
  if (on_gpu(family))
    status = gn_cuda_scatter(scatter, &route->launch);
  else
    gn_host_scatter(scatter);
  gn_helper_free(helper, copies, stream);
  return count(family, status, scatter->parts > 1 ? 2 : 1, 3 * scatter->count, false);
}
