#include "nvector/cuda/host/workspace.h"

#include <stdatomic.h>
#include <stdlib.h>

typedef struct {
  _Atomic(GnHostWorkspace*) idle;  // or NULL
} State;

GnStatus gn_host_create_state(SUNMemoryHelper helper, void** state) {
  (void)helper;
  *state = calloc(1, sizeof(State));
  return *state ? gn_ok() : gn_failure(SUN_ERR_MALLOC_FAIL, "no host memory for the vector");
}

void gn_host_destroy_state(void* state, cudaStream_t stream) {
  (void)stream;
  free(atomic_load(&((State*)state)->idle));
  free(state);
}

GnStatus gn_host_reserve(void* state, const GnReduction* reduction, const GnLaunch* launch,
                         GnFuture* future) {
  (void)reduction, (void)launch;
  State* own = state;
  void* workspace = atomic_exchange(&own->idle, NULL);
  if (!workspace &&
      posix_memalign(&workspace, _Alignof(GnHostWorkspace), sizeof(GnHostWorkspace)) != 0)
    return gn_failure(SUN_ERR_MALLOC_FAIL, "no host memory for a workspace");
  ((GnHostWorkspace*)workspace)->idle = &own->idle;
  future->running = workspace;
  return gn_ok();
}

void gn_host_release(GnFuture* future) {
  GnHostWorkspace* workspace = future->running;
  future->running = NULL;
  free(atomic_exchange(workspace->idle, workspace));
}
