// Where a built-in helper's arrays come from: CUDA's ordinary allocators, or its stream-ordered
// pool.
#pragma once

#include <stdatomic.h>
#include <sunmemory/sunmemory_cuda.h>

#include "common/status.h"

enum { GN_SPARE_BLOCKS = 64, GN_SPARE_BYTES = 2048 };

typedef struct {
  bool pooled;
  // Pinned blocks of GN_SPARE_BYTES that a pooled source keeps for reuse. Every new solver needs
  // one for its results, and allocating or freeing it would stall the whole device. NULL entries
  // are free.
  _Atomic(void*) spare[GN_SPARE_BLOCKS];
} GnSource;

// A zeroed source is an ordinary one. This makes it pooled, and has the current device's pool hold
// on to at least `keep_bytes` of free memory.
GnStatus gn_source_use_pool(GnSource* source, size_t keep_bytes);
void gn_source_destroy(GnSource* source);

// *array stays NULL for 0 bytes.
GnStatus gn_source_allocate(GnSource* source, void** array, size_t bytes, SUNMemoryType type,
                            cudaStream_t stream);

// `bytes` is as allocated by a source of the same kind, or 0 if the array came from elsewhere.
GnStatus gn_source_free(GnSource* source, void* array, size_t bytes, SUNMemoryType type,
                        cudaStream_t stream);
