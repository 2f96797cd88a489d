#include "arena.h"

#include <stdlib.h>
#include <sunmemory/sunmemory_cuda.h>

enum { TYPES = SUNMEMTYPE_UVM + 1, ALIGNMENT = 256 };  // as cudaMalloc aligns

typedef struct {
  SUNMemoryHelper source;  // of the slabs
  size_t slab_bytes;
  SUNMemory slab[TYPES];
  size_t used[TYPES];
  ArenaUsage usage;
} Arena;

static SUNErrCode allocate(SUNMemoryHelper helper, SUNMemory* memory, size_t bytes,
                           SUNMemoryType type, void* queue) {
  Arena* arena = helper->content;
  if (bytes > arena->slab_bytes - arena->used[type]) return SUN_ERR_MEM_FAIL;
  // A slab is made on demand, since the host backend asks for host memory only.
  if (!arena->slab[type]) {
    const SUNErrCode code =
        SUNMemoryHelper_Alloc(arena->source, &arena->slab[type], arena->slab_bytes, type, queue);
    if (code != SUN_SUCCESS) return code;
    arena->usage.slabs++;
  }
  // The struct's other fields, and SUNMemoryNewEmpty's arguments, vary with the release.
  *memory = calloc(1, sizeof **memory);
  if (!*memory) return SUN_ERR_MALLOC_FAIL;
  (*memory)->ptr = (char*)arena->slab[type]->ptr + arena->used[type];
  (*memory)->type = type;
  (*memory)->own = SUNTRUE;

  arena->used[type] += (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  if (arena->used[type] > arena->usage.peak) arena->usage.peak = arena->used[type];
  arena->usage.served++;
  arena->usage.live++;
  return SUN_SUCCESS;
}

static SUNErrCode deallocate(SUNMemoryHelper helper, SUNMemory memory, void* queue) {
  (void)queue;
  Arena* arena = helper->content;
  if (memory && memory->own && --arena->usage.live == 0)
    for (size_t type = 0; type < TYPES; type++) arena->used[type] = 0;
  free(memory);
  return SUN_SUCCESS;
}

// Gnomon borrows a helper that is its own clone, and never destroys it.
static SUNMemoryHelper share(SUNMemoryHelper helper) { return helper; }

static SUNErrCode destroy(SUNMemoryHelper helper) {
  Arena* arena = helper->content;
  SUNErrCode result = SUN_SUCCESS;
  for (size_t type = 0; type < TYPES; type++)
    if (SUNMemoryHelper_Dealloc_Cuda(arena->source, arena->slab[type], NULL) != SUN_SUCCESS)
      result = SUN_ERR_MEM_FAIL;
  (void)SUNMemoryHelper_Destroy(arena->source);
  free(arena);
  free(helper->ops);
  free(helper);
  return result;
}

SUNMemoryHelper new_arena(size_t slab_bytes, SUNContext sunctx) {
  Arena* arena = malloc(sizeof *arena);
  SUNMemoryHelper source = arena ? SUNMemoryHelper_Cuda(sunctx) : NULL;
  SUNMemoryHelper helper = source ? SUNMemoryHelper_NewEmpty(sunctx) : NULL;
  if (!helper) {
    (void)SUNMemoryHelper_Destroy_Cuda(source);
    free(arena);
    return NULL;
  }
  *arena = (Arena){.source = source, .slab_bytes = slab_bytes / ALIGNMENT * ALIGNMENT};
  helper->content = arena;
  // Every release has these operations. Those that later ones added are optional.
  helper->ops->alloc = allocate;
  helper->ops->dealloc = deallocate;
  helper->ops->clone = share;
  helper->ops->destroy = destroy;
  helper->ops->copy = SUNMemoryHelper_Copy_Cuda;  // Gnomon's copies work in any helper
  helper->ops->copyasync = SUNMemoryHelper_CopyAsync_Cuda;
  return helper;
}

ArenaUsage arena_usage(SUNMemoryHelper helper) { return ((const Arena*)helper->content)->usage; }
