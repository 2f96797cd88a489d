// How the library holds and uses a memory helper, its own or a caller's. A caller's may be minimal:
// no content, no clone, destroy or copyasync, and no record of sizes.
#pragma once

#include <sunmemory/sunmemory_cuda.h>

#include "common/status.h"

typedef struct GnPinnedPages GnPinnedPages;

// The struct's tag differs between releases.
typedef __typeof__(*(SUNMemory)NULL) GnMemory;

// A helper with no operations and no content, or NULL. SUNDIALS's own constructor does not survive
// a failed malloc.
SUNMemoryHelper gn_helper_new_empty(SUNContext sunctx);

// Takes another reference to a built-in helper. False for any other kind.
bool gn_builtin_helper_retain(SUNMemoryHelper helper);

// Whether the helper's device memory is ready only in the order of the stream that asked for it.
bool gn_helper_is_pooled(SUNMemoryHelper helper);

// Whether the same holds for its memory of this type.
static inline bool gn_is_stream_ordered(SUNMemoryHelper helper, SUNMemoryType type) {
  return type != SUNMEMTYPE_HOST && gn_helper_is_pooled(helper);
}

// Reports the reason if a constructor cannot use this helper.
bool gn_check_helper(SUNMemoryHelper helper, SUNContext sunctx, const char* function);

// The pinned pages that a pool helper keeps, or NULL for any other helper.
GnPinnedPages* gn_helper_pinned_pages(SUNMemoryHelper helper);

typedef struct {
  SUNMemoryHelper helper;
  bool owned;  // by the holder, who must release it
} GnHelperRef;

// A reference that stays valid after the caller destroys `helper`, where the helper allows that.
GnStatus gn_helper_share(SUNMemoryHelper helper, GnHelperRef* reference);
void gn_helper_release(GnHelperRef reference);

// *memory is NULL after a failure.
GnStatus gn_helper_alloc(SUNMemoryHelper helper, size_t bytes, SUNMemoryType type,
                         cudaStream_t stream, SUNMemory* memory);
// memory may be NULL.
void gn_helper_free(SUNMemoryHelper helper, SUNMemory memory, cudaStream_t stream);

// Follows the work on `stream`, and is complete on return.
GnStatus gn_helper_copy(SUNMemoryHelper helper, SUNMemory to, SUNMemory from, size_t bytes,
                        cudaStream_t stream);

// Describes an array without owning it.
static inline GnMemory gn_memory_view(void* array, SUNMemoryType type, size_t bytes) {
  GnMemory memory = {.ptr = array, .type = type};
  (void)bytes;
#if GNOMON_SUNDIALS_HAS_STATISTICS
  memory.bytes = bytes;
#endif
#if GNOMON_SUNDIALS_HAS_STRIDES_AND_QUEUES
  memory.stride = 1;
#endif
  return memory;
}

// The stream that a queue stands for. helper may be NULL.
static inline cudaStream_t gn_stream_of_queue(SUNMemoryHelper helper, void* queue) {
  (void)helper;
#if GNOMON_SUNDIALS_HAS_STRIDES_AND_QUEUES
  if (!queue && helper) queue = helper->queue;
#endif
  return queue ? *(cudaStream_t*)queue : NULL;
}
