#include "sunmemory/helper.h"

#include <stdlib.h>

#include "common/report.h"
#include "runtime/streams.h"

SUNMemoryHelper gn_helper_new_empty(SUNContext sunctx) {
  SUNMemoryHelper helper = calloc(1, sizeof *helper);
  SUNMemoryHelper_Ops ops = calloc(1, sizeof *ops);
  if (!helper || !ops) {
    free(helper);
    free(ops);
    return NULL;
  }
  helper->ops = ops;
  helper->sunctx = sunctx;
  return helper;
}

bool gn_check_helper(SUNMemoryHelper helper, SUNContext sunctx, const char* function) {
  if (helper && helper->ops && SUNMemoryHelper_ImplementsRequiredOps(helper)) return true;
  gn_report(sunctx, function, SUN_ERR_ARG_CORRUPT, "the memory helper %s",
            helper ? "lacks alloc, dealloc or copy" : "is NULL");
  return false;
}

static SUNMemoryHelper clone_foreign(SUNMemoryHelper helper) {
  if (helper->ops->clone) return helper->ops->clone(helper);
  if (helper->content) return helper;  // only its author could copy it
  SUNMemoryHelper clone = gn_helper_new_empty(helper->sunctx);
  if (clone) *clone->ops = *helper->ops;
  return clone;
}

GnStatus gn_helper_share(SUNMemoryHelper helper, GnHelperRef* reference) {
  if (gn_builtin_helper_retain(helper)) {
    *reference = (GnHelperRef){helper, true};
    return gn_ok();
  }
  // A helper that is its own clone stays the caller's: destroying it might free it under them.
  SUNMemoryHelper clone = clone_foreign(helper);
  *reference = (GnHelperRef){clone, clone && clone != helper};
  return clone ? gn_ok() : gn_failure(SUN_ERR_MEM_FAIL, "the memory helper could not be cloned");
}

void gn_helper_release(GnHelperRef reference) {
  if (!reference.owned) return;
  if (reference.helper->ops->destroy) {
    (void)reference.helper->ops->destroy(reference.helper);
  } else {
    free(reference.helper->ops);
    free(reference.helper);
  }
}

GnStatus gn_helper_alloc(SUNMemoryHelper helper, size_t bytes, SUNMemoryType type,
                         cudaStream_t stream, SUNMemory* memory) {
  static const char* const refusals[] = {
      [SUNMEMTYPE_HOST] = "the memory helper could not allocate host memory",
      [SUNMEMTYPE_PINNED] = "the memory helper could not allocate pinned memory",
      [SUNMEMTYPE_DEVICE] = "the memory helper could not allocate device memory",
      [SUNMEMTYPE_UVM] = "the memory helper could not allocate managed memory"};
  SUNMemory allocated = NULL;
  *memory = NULL;
  if (helper->ops->alloc(helper, &allocated, bytes, type, &stream) == SUN_SUCCESS && allocated) {
    if (allocated->ptr)
      *memory = allocated;
    else  // a helper that passes on an unchecked malloc
      gn_helper_free(helper, allocated, stream);
  }
  return *memory ? gn_ok() : gn_failure(SUN_ERR_MEM_FAIL, refusals[type]);
}

void gn_helper_free(SUNMemoryHelper helper, SUNMemory memory, cudaStream_t stream) {
  if (memory) (void)helper->ops->dealloc(helper, memory, &stream);
}

GnStatus gn_helper_copy(SUNMemoryHelper helper, SUNMemory to, SUNMemory from, size_t bytes,
                        cudaStream_t stream) {
  const GnStatus refused = gn_failure(SUN_ERR_MEM_FAIL, "the memory helper could not copy");
  if (helper->ops->copyasync) {
    if (helper->ops->copyasync(helper, to, from, bytes, &stream) != SUN_SUCCESS) return refused;
    return gn_wait_for_stream(stream);
  }

  // This may be a plain cudaMemcpy. That ignores a non-blocking stream, and from pageable memory
  // it returns while the data is still on its way down stream 0.
  const GnStatus status = gn_wait_for_stream(stream);
  if (gn_failed(status)) return status;
  if (helper->ops->copy(helper, to, from, bytes, &stream) != SUN_SUCCESS) return refused;
  return gn_wait_for_stream(NULL);
}
