// How large each of a helper's allocations is. SUNMemory says so itself from SUNDIALS 6.5 on;
// before that the helper has to keep a list. The caller holds the helper's lock.
#pragma once

#include <stdlib.h>

#include "sunmemory/helper.h"

typedef struct GnSize {
  SUNMemory memory;
  size_t bytes;
  struct GnSize* next;
} GnSize;

// False if there is no host memory for that.
static inline bool gn_remember_size(GnSize** list, SUNMemory memory, size_t bytes) {
  if (GNOMON_SUNDIALS_HAS_STATISTICS) return true;
  GnSize* size = malloc(sizeof *size);
  if (!size) return false;
  *size = (GnSize){memory, bytes, *list};
  *list = size;
  return true;
}

// Returns the size, or 0 if it is not known.
static inline size_t gn_forget_size(GnSize** list, SUNMemory memory) {
#if GNOMON_SUNDIALS_HAS_STATISTICS
  (void)list;
  return memory->bytes;
#else
  while (*list && (*list)->memory != memory) list = &(*list)->next;
  if (!*list) return 0;
  const GnSize size = **list;
  free(*list);
  *list = size.next;
  return size.bytes;
#endif
}

static inline void gn_forget_all_sizes(GnSize* list) {
  for (GnSize* next = NULL; list; list = next) {
    next = list->next;
    free(list);
  }
}
