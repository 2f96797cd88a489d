// The host backend's table. The backend ignores streams and launch shapes.
#include "nvector/cuda/host/backend.h"

#include <string.h>

#include "nvector/cuda/host/workspace.h"

static GnStatus get_launch(const SUNCudaExecPolicy* policy, size_t length, GnLaunch* launch) {
  (void)policy, (void)length;
  *launch = (GnLaunch){0};
  return gn_ok();
}

static GnStatus get_stream(const SUNCudaExecPolicy* policy, cudaStream_t* stream) {
  (void)policy;
  *stream = NULL;
  return gn_ok();
}

static GnStatus is_capturing(cudaStream_t stream, bool* capturing) {
  (void)stream;
  *capturing = false;
  return gn_ok();
}

static GnStatus wait_for_stream(cudaStream_t stream) {
  (void)stream;
  return gn_ok();
}

static GnStatus copy(SUNMemoryHelper helper, SUNMemory to, SUNMemory from, size_t bytes,
                     cudaStream_t stream, bool* waited) {
  (void)helper, (void)stream;
  if (to->ptr != from->ptr) memmove(to->ptr, from->ptr, bytes);
  *waited = false;
  return gn_ok();
}

static bool can_fuse(const GnReduction* reduction) {
  (void)reduction;
  return true;
}

// There is no `detach` or `wait`, because no future is ever left running.
const GnBackend gn_host_backend = {.id = GNOMON_BACKEND_HOST,
                                   .memory_type = SUNMEMTYPE_HOST,
                                   .default_scatter = GNOMON_SCATTER_COPIES,
                                   .create_state = gn_host_create_state,
                                   .destroy_state = gn_host_destroy_state,
                                   .get_launch = get_launch,
                                   .get_stream = get_stream,
                                   .is_capturing = is_capturing,
                                   .wait_for_stream = wait_for_stream,
                                   .copy = copy,
                                   .reserve = gn_host_reserve,
                                   .cancel = gn_host_release,
                                   .run = gn_host_run,
                                   .can_fuse = can_fuse,
                                   .search = gn_host_search,
                                   .find_bad_index = gn_host_find_bad_index,
                                   .scatter = gn_host_scatter};
