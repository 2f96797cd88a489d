// The built-in helper's life cycle, allocation and statistics.
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/report.h"
#include "memory/helper.h"

enum { TYPES = SUNMEMTYPE_UVM + 1, CACHE_LINE = 64 };

typedef struct {
  unsigned long allocations, deallocations;
  size_t bytes, peak_bytes;
} Statistics;

typedef struct {
  atomic_size_t references;  // the creator's, and those of vectors
  pthread_mutex_t lock;      // guards the statistics
  Statistics statistics[TYPES];
} Content;

static SUNErrCode check_arguments(SUNMemoryHelper helper, const char* function, SUNMemoryType type,
                                  bool pointers_given) {
  GnStatus status = gn_ok();
  if ((unsigned)type >= TYPES) status = gn_failure(SUN_ERR_ARG_OUTOFRANGE, "unknown memory type");
  if (!pointers_given) status = gn_failure(SUN_ERR_ARG_CORRUPT, "an output pointer is NULL");
  if (!helper) status = gn_failure(SUN_ERR_ARG_CORRUPT, "the helper is NULL");
  return gn_report_status(helper ? helper->sunctx : NULL, function, status);
}

// ---- Life cycle

SUNMemoryHelper SUNMemoryHelper_Cuda(SUNContext sunctx) {
  if (!gn_check_context(sunctx, __func__)) return NULL;
  Content* content = calloc(1, sizeof *content);
  SUNMemoryHelper helper = content ? gn_helper_new_empty(sunctx) : NULL;
  if (!helper) {
    free(content);
    gn_report(sunctx, __func__, SUN_ERR_MALLOC_FAIL, "no host memory for the helper");
    return NULL;
  }
  atomic_init(&content->references, 1);
  pthread_mutex_init(&content->lock, NULL);
  helper->content = content;
  helper->ops->alloc = SUNMemoryHelper_Alloc_Cuda;
  helper->ops->allocstrided = SUNMemoryHelper_AllocStrided_Cuda;
  helper->ops->dealloc = SUNMemoryHelper_Dealloc_Cuda;
  helper->ops->copy = SUNMemoryHelper_Copy_Cuda;
  helper->ops->copyasync = SUNMemoryHelper_CopyAsync_Cuda;
  helper->ops->getallocstats = SUNMemoryHelper_GetAllocStats_Cuda;
  helper->ops->clone = SUNMemoryHelper_Clone_Cuda;
  helper->ops->destroy = SUNMemoryHelper_Destroy_Cuda;
  return helper;
}

SUNMemoryHelper SUNMemoryHelper_Clone_Cuda(SUNMemoryHelper helper) {
  if (check_arguments(helper, __func__, SUNMEMTYPE_HOST, true) != SUN_SUCCESS) return NULL;
  SUNMemoryHelper clone = SUNMemoryHelper_Cuda(helper->sunctx);
  if (!clone) return NULL;
  *clone->ops = *helper->ops;
  clone->queue = helper->queue;
  return clone;
}

bool gn_builtin_helper_retain(SUNMemoryHelper helper) {
  // A helper whose life cycle the caller has taken over is theirs.
  if (helper->ops->clone != SUNMemoryHelper_Clone_Cuda ||
      helper->ops->destroy != SUNMemoryHelper_Destroy_Cuda || !helper->content)
    return false;
  Content* content = helper->content;
  atomic_fetch_add_explicit(&content->references, 1, memory_order_relaxed);
  return true;
}

SUNErrCode SUNMemoryHelper_Destroy_Cuda(SUNMemoryHelper helper) {
  if (!helper) return SUN_SUCCESS;
  Content* content = helper->content;
  if (content) {
    if (atomic_fetch_sub_explicit(&content->references, 1, memory_order_acq_rel) > 1)
      return SUN_SUCCESS;
    pthread_mutex_destroy(&content->lock);
    free(content);
  }
  free(helper->ops);
  free(helper);
  return SUN_SUCCESS;
}

// ---- Statistics

// These accept a helper with no content, as when a caller borrows the allocation functions.
static void count(Content* content, SUNMemory memory, bool allocated) {
  if (!content) return;
  pthread_mutex_lock(&content->lock);
  Statistics* statistics = &content->statistics[memory->type];
  if (allocated) {
    statistics->allocations++;
    statistics->bytes += memory->bytes;
    if (statistics->bytes > statistics->peak_bytes) statistics->peak_bytes = statistics->bytes;
  } else {
    statistics->deallocations++;
    // The memory may have come from a clone of this helper.
    statistics->bytes -= gn_min_size(memory->bytes, statistics->bytes);
  }
  pthread_mutex_unlock(&content->lock);
}

static Statistics read_statistics(Content* content, SUNMemoryType type) {
  Statistics statistics = {0};
  if (!content) return statistics;
  pthread_mutex_lock(&content->lock);
  statistics = content->statistics[type];
  pthread_mutex_unlock(&content->lock);
  return statistics;
}

SUNErrCode SUNMemoryHelper_GetAllocStats_Cuda(SUNMemoryHelper helper, SUNMemoryType type,
                                              unsigned long* allocations,
                                              unsigned long* deallocations, size_t* bytes,
                                              size_t* peak_bytes) {
  const SUNErrCode code =
      check_arguments(helper, __func__, type, allocations && deallocations && bytes && peak_bytes);
  if (code != SUN_SUCCESS) return code;
  const Statistics statistics = read_statistics(helper->content, type);
  *allocations = statistics.allocations;
  *deallocations = statistics.deallocations;
  *bytes = statistics.bytes;
  *peak_bytes = statistics.peak_bytes;
  return SUN_SUCCESS;
}

// ---- Allocation

static GnStatus allocate_array(void** array, size_t bytes, SUNMemoryType type) {
  if (bytes == 0) return gn_ok();  // which cudaMallocManaged would refuse
  switch (type) {
  case SUNMEMTYPE_PINNED:
    return gn_cuda_status(cudaMallocHost(array, bytes), "cannot allocate pinned memory");
  case SUNMEMTYPE_DEVICE:
    return gn_cuda_status(cudaMalloc(array, bytes), "cannot allocate device memory");
  case SUNMEMTYPE_UVM:
    return gn_cuda_status(cudaMallocManaged(array, bytes, cudaMemAttachGlobal),
                          "cannot allocate managed memory");
  case SUNMEMTYPE_HOST: break;
  }
  // Aligned, so that none of the host executor's vector loads straddles two lines.
  if (posix_memalign(array, CACHE_LINE, bytes) == 0) return gn_ok();
  return gn_failure(SUN_ERR_MALLOC_FAIL, "cannot allocate host memory");
}

static GnStatus free_array(void* array, SUNMemoryType type) {
  if (type == SUNMEMTYPE_HOST || !array) {
    free(array);
    return gn_ok();
  }
  const cudaError_t error = type == SUNMEMTYPE_PINNED ? cudaFreeHost(array) : cudaFree(array);
  // A static object's destructor may run after CUDA has shut down and freed everything.
  if (error == cudaErrorCudartUnloading) return gn_ok();
  return gn_cuda_status(error, "cannot free memory");
}

static SUNErrCode allocate(SUNMemoryHelper helper, const char* function, SUNMemory* result,
                           size_t bytes, size_t stride, SUNMemoryType type) {
  if (result) *result = NULL;
  const SUNErrCode code = check_arguments(helper, function, type, result != NULL);
  if (code != SUN_SUCCESS) return code;

  SUNMemory memory = malloc(sizeof *memory);
  if (!memory)
    return gn_report(helper->sunctx, function, SUN_ERR_MALLOC_FAIL,
                     "no host memory for a SUNMemory");
  *memory = (struct SUNMemory_){.type = type, .own = SUNTRUE, .bytes = bytes, .stride = stride};
  const GnStatus status = allocate_array(&memory->ptr, bytes, type);
  if (gn_failed(status)) {
    free(memory);
    return gn_report_status(helper->sunctx, function, status);
  }
  count(helper->content, memory, true);
  *result = memory;
  return SUN_SUCCESS;
}

SUNErrCode SUNMemoryHelper_Alloc_Cuda(SUNMemoryHelper helper, SUNMemory* memory, size_t bytes,
                                      SUNMemoryType type, void* queue) {
  (void)queue;
  return allocate(helper, __func__, memory, bytes, 1, type);
}

SUNErrCode SUNMemoryHelper_AllocStrided_Cuda(SUNMemoryHelper helper, SUNMemory* memory,
                                             size_t bytes, size_t stride, SUNMemoryType type,
                                             void* queue) {
  (void)queue;
  return allocate(helper, __func__, memory, bytes, stride, type);
}

SUNErrCode SUNMemoryHelper_Dealloc_Cuda(SUNMemoryHelper helper, SUNMemory memory, void* queue) {
  (void)queue;
  if (!memory) return SUN_SUCCESS;
  const SUNErrCode code = check_arguments(helper, __func__, memory->type, true);
  if (code != SUN_SUCCESS) return code;

  GnStatus status = gn_ok();
  if (memory->own) {
    status = free_array(memory->ptr, memory->type);
    count(helper->content, memory, false);
  }
  free(memory);
  return gn_report_status(helper->sunctx, __func__, status);
}
