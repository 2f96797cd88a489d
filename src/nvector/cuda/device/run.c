// Turns records into launches. A run leaves out the loads and stores that registers make needless,
// so a linear combination stores once, and a scale-add-multi reads x once.
#include "nvector/cuda/device/executor.h"

// A group's loads all come before its stores.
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
    if (would_load_too_early(chain, &link)) break;
    if (k > 0 && steps[k - 1].z == link.z) chain->links[k - 1].z = NULL;
    chain->links[k] = link;
  }
  const size_t taken = chain->count;
  while (chain->count % GN_CHAIN_GROUP != 0)
    chain->links[chain->count++] = (GnLink){.op = GN_CONST};
  return taken;
}

GnStatus gn_cuda_run(const GnRun* run, const GnLaunch* launch, size_t* launches) {
  cudaError_t error = cudaSuccess;
  *launches = 0;
  for (size_t done = 0; done < run->count && error == cudaSuccess; ++*launches) {
    if (run->count - done == 1) {
      error = gn_launch_map(&run->steps[done++], run->length, launch);
    } else {
      GnChain chain;
      done += plan_chain(&run->steps[done], run->count - done, &chain);
      error = gn_launch_chain(&chain, run->length, launch);
    }
  }
  return gn_cuda_status(error, "the kernel launch failed");
}

GnStatus gn_cuda_run_program(const GnProgram* program, const GnLaunch* launch) {
  return gn_cuda_status(gn_launch_program(program, launch), "the kernel launch failed");
}

GnStatus gn_cuda_reduce(const GnProgram* program, const GnReduction* reduction,
                        const GnLaunch* launch, GnWorkspacePool* pool, GnPending* pending) {
  const GnReduceShape shape =
      (program ? gn_program_reduce_shape : gn_reduce_shape)(reduction, launch);
  const GnStatus status =
      gn_pending_prepare(pending, pool, reduction->count, shape, launch->stream);
  if (gn_failed(status)) return status;
  const GnScratch* scratch = &pending->workspace->scratch;
  return gn_pending_launched(pending,
                             program ? gn_launch_program_reduce(program, shape, scratch, launch)
                                     : gn_launch_reduce(reduction, shape, scratch, launch));
}
