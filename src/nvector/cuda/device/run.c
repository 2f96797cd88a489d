// Turns work into launches. Several steps become a chain, which leaves out the loads and stores of
// values that can stay in registers. So a linear combination stores once, and a scale-add-multi
// reads x once.
#include "nvector/cuda/device/backend.h"
#include "nvector/cuda/device/future.h"

// The chain kernel issues all loads of a group of links before any of their stores. So a link
// cannot load an array that an earlier link of its group writes.
static bool would_load_too_early(const GnChain* chain, const GnLink* link) {
  for (size_t k = chain->count - chain->count % GN_CHAIN_GROUP; k < chain->count; k++) {
    const GnReal* stored = chain->links[k].z;
    if (stored && (stored == link->x || stored == link->y)) return true;
  }
  return false;
}

// Chains as many of the steps as one launch can take, and returns how many that is.
static size_t plan_chain(const GnStep* steps, size_t count, GnChain* chain) {
  for (chain->count = 0; chain->count < count; chain->count++) {
    const size_t k = chain->count;
    const GnLink link = gn_link_after(k > 0 ? &steps[k - 1] : NULL, &steps[k]);
    if (!gn_map_is_chained(link.op) || would_load_too_early(chain, &link)) break;
    if (k > 0 && steps[k - 1].z == link.z) chain->links[k - 1].z = NULL;
    chain->links[k] = link;
  }
  const size_t taken = chain->count;
  while (chain->count % GN_CHAIN_GROUP != 0)
    chain->links[chain->count++] = (GnLink){.op = GN_CONST};
  return taken;
}

static GnStatus run_steps(const GnWork* work, const GnLaunch* launch, size_t* launches) {
  cudaError_t error = cudaSuccess;
  *launches = 0;
  for (size_t done = 0; done < work->step_count && error == cudaSuccess; ++*launches) {
    if (work->step_count - done == 1 || !gn_map_is_chained(work->steps[done].op)) {
      error = gn_launch_map(&work->steps[done++], work->length, launch);
    } else {
      GnChain chain;
      done += plan_chain(&work->steps[done], work->step_count - done, &chain);
      error = gn_launch_chain(&chain, work->length, launch);
    }
  }
  return gn_launch_status(error);
}

static GnStatus run_reduction(const GnWork* work, const GnLaunch* launch, GnFuture* future) {
  const GnReduction* reduction = work->reduction;
  const GnReduceShape shape =
      work->slots ? gn_program_reduce_shape(reduction, launch) : gn_reduce_shape(reduction, launch);
  const GnScratch* scratch = gn_future_scratch(future, shape.batch);
  return gn_launch_status(work->slots ? gn_launch_program_reduce(work, shape, scratch, launch)
                                      : gn_launch_reduce(reduction, shape, scratch, launch));
}

GnStatus gn_cuda_run(const GnWork* work, const GnLaunch* launch, GnFuture* future,
                     size_t* launches) {
  *launches = 1;
  if (work->reduction) return run_reduction(work, launch, future);
  if (work->slots) return gn_launch_status(gn_launch_program(work, launch));
  return run_steps(work, launch, launches);
}
