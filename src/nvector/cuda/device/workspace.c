#include "nvector/cuda/device/workspace.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "sunmemory/pinned_pages.h"

enum { SLOT_BYTES = GN_MAX_RESULTS * sizeof(GnResultSlot) };
_Static_assert((size_t)SLOT_BYTES <= GN_PINNED_PAGE_BYTES, "the slots fit one page");

struct GnWorkspacePool {
  pthread_mutex_t lock;  // guards the list
  GnWorkspace* idle;
  SUNMemoryHelper helper;
};

static GnStatus allocate_scratch(GnWorkspace* workspace, SUNMemoryHelper helper,
                                 cudaStream_t stream) {
  const size_t bytes = sizeof(GnCounters) + workspace->partial_bytes;
  const GnStatus status =
      gn_helper_alloc(helper, bytes, SUNMEMTYPE_DEVICE, stream, &workspace->device_memory);
  if (gn_failed(status)) return status;
  GnCounters* counters = workspace->device_memory->ptr;
  workspace->scratch.counters = counters;
  workspace->scratch.partials = counters + 1;
  return gn_cuda_status(cudaMemsetAsync(counters, 0, sizeof *counters, stream),
                        "cannot clear the reduction workspace");
}

static GnStatus map_slots(GnWorkspace* workspace, void* pinned) {
  void* mapped = NULL;
  const cudaError_t error = cudaHostGetDevicePointer(&mapped, pinned, 0);
  memset(pinned, 0, SLOT_BYTES);
  workspace->host_slots = pinned;
  workspace->scratch.slots = mapped;
  return gn_cuda_status(error, "the device cannot reach pinned memory");
}

static GnStatus allocate_slots(GnWorkspace* workspace, SUNMemoryHelper helper,
                               cudaStream_t stream) {
  void* pinned = NULL;
  workspace->pinned_pages = gn_helper_pinned_pages(helper);
  if (workspace->pinned_pages) {
    const GnStatus status = gn_take_pinned_page(workspace->pinned_pages, &pinned);
    return gn_failed(status) ? status : map_slots(workspace, pinned);
  }

  // Many helpers refuse pinned memory, and some answer with memory that is not.
  if (!gn_failed(gn_helper_alloc(helper, SLOT_BYTES, SUNMEMTYPE_PINNED, stream,
                                 &workspace->pinned_memory))) {
    if (!gn_failed(map_slots(workspace, workspace->pinned_memory->ptr))) return gn_ok();
    gn_helper_free(helper, workspace->pinned_memory, stream);
    workspace->pinned_memory = NULL;
    workspace->host_slots = NULL;
  }
  const GnStatus status = gn_cuda_status(cudaHostAlloc(&pinned, SLOT_BYTES, cudaHostAllocMapped),
                                         "cannot allocate pinned memory for results");
  return gn_failed(status) ? status : map_slots(workspace, pinned);
}

// Polling is not allowed in two cases. On a device without concurrent managed access, the host may
// touch no managed memory until a real synchronisation. And if the program told CUDA to block or
// yield instead of spinning, Gnomon must not spin either.
static GnStatus decide_on_polling(GnWorkspace* workspace) {
  int device = 0;
  int concurrent = 0;
  unsigned flags = 0;
  cudaError_t error = cudaGetDevice(&device);
  if (error == cudaSuccess)
    error = cudaDeviceGetAttribute(&concurrent, cudaDevAttrConcurrentManagedAccess, device);
  if (error == cudaSuccess) error = cudaGetDeviceFlags(&flags);
  workspace->may_poll =
      concurrent && !(flags & (cudaDeviceScheduleBlockingSync | cudaDeviceScheduleYield));
  return gn_cuda_status(error, "cannot query the device");
}

static void discard_unless_null(GnWorkspace** workspace) {
  if (*workspace) gn_pool_discard(*workspace, (*workspace)->stream);
}

static GnStatus create(GnWorkspacePool* pool, size_t partial_bytes, cudaStream_t stream,
                       GnWorkspace** created) {
  GnWorkspace* workspace GN_CLEANUP(discard_unless_null) = calloc(1, sizeof *workspace);
  if (!workspace) return gn_failure(SUN_ERR_MALLOC_FAIL, "no host memory for a workspace");
  workspace->pool = pool;
  workspace->partial_bytes = partial_bytes;
  workspace->stream = stream;
  GnStatus status = decide_on_polling(workspace);
  if (!gn_failed(status)) status = allocate_slots(workspace, pool->helper, stream);
  if (!gn_failed(status)) status = allocate_scratch(workspace, pool->helper, stream);
  if (gn_failed(status)) return status;  // NOLINT(clang-analyzer-unix.Malloc): it misses cleanups
  *created = workspace;
  workspace = NULL;
  return status;
}

void gn_pool_discard(GnWorkspace* workspace, cudaStream_t stream) {
  const GnWorkspace discarded = *workspace;
  free(workspace);
  SUNMemoryHelper helper = discarded.pool->helper;
  if (discarded.event) (void)cudaEventDestroy(discarded.event);
  if (discarded.pinned_memory)
    gn_helper_free(helper, discarded.pinned_memory, stream);
  else if (discarded.host_slots && discarded.pinned_pages)
    gn_return_pinned_page(discarded.pinned_pages, discarded.host_slots);
  else if (discarded.host_slots)
    (void)gn_cuda_status(cudaFreeHost(discarded.host_slots), "");
  gn_helper_free(helper, discarded.device_memory, stream);
}

GnStatus gn_pool_create(SUNMemoryHelper helper, void** pool) {
  GnWorkspacePool* made = calloc(1, sizeof *made);
  if (!made) return gn_failure(SUN_ERR_MALLOC_FAIL, "no host memory for the vector");
  pthread_mutex_init(&made->lock, NULL);
  made->helper = helper;
  *pool = made;
  return gn_ok();
}

static GnWorkspace* take_idle(GnWorkspacePool* pool) {
  pthread_mutex_lock(&pool->lock);
  GnWorkspace* workspace = pool->idle;
  if (workspace) pool->idle = workspace->next;
  pthread_mutex_unlock(&pool->lock);
  return workspace;
}

void gn_pool_destroy(void* state, cudaStream_t stream) {
  GnWorkspacePool* pool = state;
  for (GnWorkspace* workspace = take_idle(pool); workspace; workspace = take_idle(pool))
    gn_pool_discard(workspace, stream);
  pthread_mutex_destroy(&pool->lock);
  free(pool);
}

GnStatus gn_pool_acquire(GnWorkspacePool* pool, size_t partial_bytes, cudaStream_t stream,
                         GnWorkspace** workspace) {
  *workspace = take_idle(pool);
  if (*workspace && (*workspace)->partial_bytes < partial_bytes) {
    gn_pool_discard(*workspace, stream);
    *workspace = NULL;
  }
  if (!*workspace) {
    const GnStatus status = create(pool, partial_bytes, stream, workspace);
    if (gn_failed(status)) return status;
  }
  (*workspace)->scratch.sequence++;
  return gn_ok();
}

void gn_pool_release(GnWorkspace* workspace) {
  GnWorkspacePool* pool = workspace->pool;
  pthread_mutex_lock(&pool->lock);
  workspace->next = pool->idle;
  pool->idle = workspace;
  pthread_mutex_unlock(&pool->lock);
}
