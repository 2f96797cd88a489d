#include "nvector/cuda/context/family.h"

#include <stdlib.h>

#include "nvector/cuda/context/queue.h"
#include "nvector/cuda/device/backend.h"
#include "nvector/cuda/host/backend.h"

GnStatus gn_family_new(GnomonBackend backend, int devices, SUNMemoryHelper helper,
                       GnFamily** family) {
  GnFamily* made = calloc(1, sizeof *made);
  if (!made) return gn_failure(SUN_ERR_MALLOC_FAIL, "no host memory for the vector");
  made->backend = backend == GNOMON_BACKEND_CUDA ? &gn_cuda_backend : &gn_host_backend;
  made->device = GN_ONLY_DEVICE;
  GnStatus status = gn_cuda_status(devices > 1 ? cudaGetDevice(&made->device) : cudaSuccess,
                                   "cannot tell which device is current");
  if (!gn_failed(status)) status = gn_helper_share(helper, &made->helper);
  if (!gn_failed(status))
    status = made->backend->create_state(made->helper.helper, &made->backend_state);
  if (gn_failed(status)) {
    gn_helper_release(made->helper);
    free(made);
    return status;
  }
  atomic_init(&made->members, 1);
  atomic_init(&made->failure, SUN_SUCCESS);
  *family = made;
  return status;
}

GnFamily* gn_family_join(GnFamily* family) {
  atomic_fetch_add_explicit(&family->members, 1, memory_order_relaxed);
  return family;
}

void gn_family_leave(GnFamily* family, cudaStream_t stream) {
  if (!family || atomic_fetch_sub_explicit(&family->members, 1, memory_order_acq_rel) > 1) return;
  gn_queue_destroy(gn_queue_of(family));
  family->backend->destroy_state(family->backend_state, stream);
  gn_helper_release(family->helper);
  free(family);
}

void gn_family_mark(GnFamily* family, SUNErrCode code) {
  int unmarked = SUN_SUCCESS;
  (void)atomic_compare_exchange_strong(&family->failure, &unmarked, code);
}
