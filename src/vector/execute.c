#include "vector/execute.h"

#include "cuda/executor.h"
#include "host/executor.h"
#include "record/traffic.h"

static bool on_gpu(const GnFamily* family) { return family->backend == GNOMON_BACKEND_CUDA; }

static void count(GnFamily* family, size_t launches, size_t passes, size_t length, bool waited) {
  gn_family_count(family, GNOMON_COUNTER_LAUNCHES, launches);
  gn_family_count(family, GNOMON_COUNTER_BYTES_MOVED, passes * length * sizeof(GnReal));
  if (waited) gn_family_count(family, GNOMON_COUNTER_WAITS, 1);
}

GnStatus gn_execute_run(GnFamily* family, const GnRun* run, const GnLaunch* launch) {
  size_t launches = 1;
  GnStatus status = gn_ok();
  if (on_gpu(family))
    status = gn_cuda_run(run, launch, &launches);
  else
    gn_host_run(run);
  if (!gn_failed(status)) count(family, launches, gn_run_passes(run), run->length, false);
  return status;
}

GnStatus gn_execute_reduction(const GnRoute* route, const GnReduction* reduction, GnReal* results) {
  GnFamily* family = route->family;
  GnStatus status = gn_ok();
  if (on_gpu(family))
    status =
        gn_cuda_reduce(NULL, reduction, &route->launch, &family->pool, route->managed, results);
  else
    gn_host_reduce(reduction, results);
  if (!gn_failed(status)) count(family, 1, gn_reduction_passes(reduction), reduction->length, true);
  return status;
}

bool gn_can_fuse(const GnFamily* family, const GnReduction* reduction, const GnLaunch* launch) {
  return !on_gpu(family) || gn_can_end_program(reduction, launch);
}

GnStatus gn_execute_program(GnFamily* family, const GnProgram* program, const GnLaunch* launch,
                            bool managed, GnReal* results) {
  const GnReduction* reduction = program->reduction;
  GnStatus status = gn_ok();
  if (on_gpu(family))
    status = reduction ? gn_cuda_reduce(program, reduction, launch, &family->pool, managed, results)
                       : gn_cuda_run_program(program, launch);
  else
    gn_host_run_program(program, results);
  if (!gn_failed(status))
    count(family, 1, gn_program_passes(program), program->length, reduction != NULL);
  return status;
}
