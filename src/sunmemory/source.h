// Where a built-in helper's arrays come from: CUDA's ordinary allocators, or its stream-ordered
// pool.
#pragma once

#include <sunmemory/sunmemory_cuda.h>

#include "sunmemory/pinned_pages.h"

typedef struct {
  bool pooled;
  GnPinnedPages pinned_pages;  // used only if it is pooled
} GnSource;

// A zeroed source is an ordinary one. This makes it pooled, and has the current device's pool hold
// on to at least `keep_bytes` of free memory.
GnStatus gn_source_use_pool(GnSource* source, size_t keep_bytes);

// *array stays NULL for 0 bytes.
GnStatus gn_source_allocate(const GnSource* source, void** array, size_t bytes, SUNMemoryType type,
                            cudaStream_t stream);

GnStatus gn_source_free(const GnSource* source, void* array, SUNMemoryType type,
                        cudaStream_t stream);
