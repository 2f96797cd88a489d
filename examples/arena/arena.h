// A SUNMemoryHelper that cuts its arrays from one slab for each type of memory, and starts again
// from the front once all have come back. It serves one thread and one stream: an array is reused
// with no wait, which is safe only because the stream keeps the old and the new work in order.
#pragma once

#include <sundials/sundials_memory.h>

typedef struct {
  size_t served;  // arrays handed out so far
  size_t live;    // those of them that have not come back
  size_t slabs;   // allocations of its own
  size_t peak;    // the most bytes in use in any slab
} ArenaUsage;

// NULL if there is no memory. SUNMemoryHelper_Destroy frees it, after all its vectors.
SUNMemoryHelper new_arena(size_t slab_bytes, SUNContext sunctx);

ArenaUsage arena_usage(SUNMemoryHelper helper);
