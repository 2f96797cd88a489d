// The built-in helpers: their life cycle, their allocations, and their statistics.
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "common/backend_choice.h"
#include "common/report.h"
#include "sunmemory/helper.h"
#include "sunmemory/sizes.h"
#include "sunmemory/source.h"

enum { TYPES = SUNMEMTYPE_UVM + 1 };

typedef struct {
  unsigned long allocations, deallocations;
  size_t bytes, peak_bytes;
} Statistics;

typedef struct {
  atomic_size_t references;  // the creator's, and those of vectors
  GnSource source;
  pthread_mutex_t lock;  // guards the rest
  Statistics statistics[TYPES];
  GnSize* sizes;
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

static SUNMemoryHelper new_helper(const char* function, SUNContext sunctx) {
  if (!gn_check_sunctx(sunctx, function)) return NULL;
  Content* content = calloc(1, sizeof *content);
  SUNMemoryHelper helper = content ? gn_helper_new_empty(sunctx) : NULL;
  if (!helper) {
    free(content);
    gn_report(sunctx, function, SUN_ERR_MALLOC_FAIL, "no host memory for the helper");
    return NULL;
  }
  atomic_init(&content->references, 1);
  pthread_mutex_init(&content->lock, NULL);
  helper->content = content;
  helper->ops->alloc = SUNMemoryHelper_Alloc_Cuda;
  helper->ops->dealloc = SUNMemoryHelper_Dealloc_Cuda;
  helper->ops->copy = SUNMemoryHelper_Copy_Cuda;
  helper->ops->copyasync = SUNMemoryHelper_CopyAsync_Cuda;
  helper->ops->clone = SUNMemoryHelper_Clone_Cuda;
  helper->ops->destroy = SUNMemoryHelper_Destroy_Cuda;
#if GNOMON_SUNDIALS_HAS_STATISTICS
  helper->ops->getallocstats = SUNMemoryHelper_GetAllocStats_Cuda;
#endif
#if GNOMON_SUNDIALS_HAS_STRIDES_AND_QUEUES
  helper->ops->allocstrided = SUNMemoryHelper_AllocStrided_Cuda;
#endif
  return helper;
}

// A helper may have no content, as when a caller borrows these functions for their own.
static GnSource* source_of(SUNMemoryHelper helper) {
  static GnSource ordinary;
  return helper->content ? &((Content*)helper->content)->source : &ordinary;
}

SUNMemoryHelper SUNMemoryHelper_Cuda(SUNContext sunctx) { return new_helper(__func__, sunctx); }

SUNMemoryHelper Gnomon_NewPoolHelper(size_t keep_bytes, SUNContext sunctx) {
  const GnomonBackend backend = gn_check_sunctx(sunctx, __func__)
                                    ? gn_choose_backend(sunctx, __func__, NULL)
                                    : GNOMON_BACKEND_UNSET;
  SUNMemoryHelper helper = backend == GNOMON_BACKEND_UNSET ? NULL : new_helper(__func__, sunctx);
  // The host backend asks only for host memory, and there may be no device.
  if (!helper || backend == GNOMON_BACKEND_HOST) return helper;
  const GnStatus status = gn_source_use_pool(source_of(helper), keep_bytes);
  if (gn_report_status(sunctx, __func__, status) == SUN_SUCCESS) return helper;
  (void)SUNMemoryHelper_Destroy_Cuda(helper);
  return NULL;
}

bool gn_helper_is_pooled(SUNMemoryHelper helper) {
  return helper->ops->alloc == SUNMemoryHelper_Alloc_Cuda && source_of(helper)->pooled;
}

GnPinnedPages* gn_helper_pinned_pages(SUNMemoryHelper helper) {
  return gn_helper_is_pooled(helper) ? &source_of(helper)->pinned_pages : NULL;
}

SUNMemoryHelper SUNMemoryHelper_Clone_Cuda(SUNMemoryHelper helper) {
  if (check_arguments(helper, __func__, SUNMEMTYPE_HOST, true) != SUN_SUCCESS) return NULL;
  SUNMemoryHelper clone = new_helper(__func__, helper->sunctx);
  if (!clone) return NULL;
  *clone->ops = *helper->ops;
  source_of(clone)->pooled = source_of(helper)->pooled;
#if GNOMON_SUNDIALS_HAS_STRIDES_AND_QUEUES
  clone->queue = helper->queue;
#endif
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
    gn_free_pinned_pages(&content->source.pinned_pages);
    gn_forget_all_sizes(content->sizes);
    pthread_mutex_destroy(&content->lock);
    free(content);
  }
  free(helper->ops);
  free(helper);
  return SUN_SUCCESS;
}

// ---- Statistics

// Returns false if there is no host memory to record the allocation's size.
static bool count_allocation(Content* content, SUNMemory memory, size_t bytes) {
  if (!content) return true;
  pthread_mutex_lock(&content->lock);
  const bool counted = gn_remember_size(&content->sizes, memory, bytes);
  if (counted) {
    Statistics* statistics = &content->statistics[memory->type];
    statistics->allocations++;
    statistics->bytes += bytes;
    if (statistics->bytes > statistics->peak_bytes) statistics->peak_bytes = statistics->bytes;
  }
  pthread_mutex_unlock(&content->lock);
  return counted;
}

static void count_deallocation(Content* content, SUNMemory memory) {
  if (!content) return;
  pthread_mutex_lock(&content->lock);
  const size_t bytes = gn_forget_size(&content->sizes, memory);
  Statistics* statistics = &content->statistics[memory->type];
  statistics->deallocations++;
  statistics->bytes -= gn_min_size(bytes, statistics->bytes);  // it may have come from a clone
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

static SUNErrCode allocate(SUNMemoryHelper helper, const char* function, SUNMemory* result,
                           size_t bytes, SUNMemoryType type, void* queue) {
  if (result) *result = NULL;
  const SUNErrCode code = check_arguments(helper, function, type, result != NULL);
  if (code != SUN_SUCCESS) return code;

  cudaStream_t stream = gn_stream_of_queue(helper, queue);
  void* array = NULL;
  const GnStatus status = gn_source_allocate(source_of(helper), &array, bytes, type, stream);
  if (gn_failed(status)) return gn_report_status(helper->sunctx, function, status);

  SUNMemory memory = malloc(sizeof *memory);
  if (memory) {
    *memory = gn_memory_view(array, type, bytes);
    memory->own = SUNTRUE;
    if (count_allocation(helper->content, memory, bytes)) {
      *result = memory;
      return SUN_SUCCESS;
    }
  }
  free(memory);
  (void)gn_source_free(source_of(helper), array, type, stream);
  return gn_report_status(helper->sunctx, function,
                          gn_failure(SUN_ERR_MALLOC_FAIL, "no host memory for a SUNMemory"));
}

SUNErrCode SUNMemoryHelper_Alloc_Cuda(SUNMemoryHelper helper, SUNMemory* memory, size_t bytes,
                                      SUNMemoryType type, void* queue) {
  return allocate(helper, __func__, memory, bytes, type, queue);
}

SUNErrCode SUNMemoryHelper_AllocStrided_Cuda(SUNMemoryHelper helper, SUNMemory* memory,
                                             size_t bytes, size_t stride, SUNMemoryType type,
                                             void* queue) {
  const SUNErrCode code = allocate(helper, __func__, memory, bytes, type, queue);
  (void)stride;
#if GNOMON_SUNDIALS_HAS_STRIDES_AND_QUEUES
  if (code == SUN_SUCCESS) (*memory)->stride = stride;
#endif
  return code;
}

SUNErrCode SUNMemoryHelper_Dealloc_Cuda(SUNMemoryHelper helper, SUNMemory memory, void* queue) {
  if (!memory) return SUN_SUCCESS;
  const SUNErrCode code = check_arguments(helper, __func__, memory->type, true);
  if (code != SUN_SUCCESS) return code;

  GnStatus status = gn_ok();
  if (memory->own) {
    count_deallocation(helper->content, memory);
    status = gn_source_free(source_of(helper), memory->ptr, memory->type,
                            gn_stream_of_queue(helper, queue));
  }
  free(memory);
  return gn_report_status(helper->sunctx, __func__, status);
}
