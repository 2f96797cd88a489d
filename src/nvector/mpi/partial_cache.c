#define _GNU_SOURCE  // for tdestroy
#include "nvector/mpi/partial_cache.h"

#include <search.h>
#include <stdlib.h>

typedef struct {
  uintptr_t address;
  GnomonPartial partial;
} Entry;

static int compare(const void* left, const void* right) {
  const uintptr_t a = ((const Entry*)left)->address;
  const uintptr_t b = ((const Entry*)right)->address;
  return (a > b) - (a < b);
}

static Entry* find(void** cache, const GnReal* address) {
  Entry** found = tfind(&(Entry){.address = (uintptr_t)address}, cache, compare);
  return found ? *found : NULL;
}

bool gn_cache_put(void** cache, const GnReal* address, GnomonPartial partial) {
  Entry* entry = find(cache, address);
  if (!entry) entry = malloc(sizeof *entry);
  if (!entry) return false;
  *entry = (Entry){(uintptr_t)address, partial};
  if (tsearch(entry, cache, compare)) return true;
  free(entry);
  return false;
}

bool gn_cache_take(void** cache, const GnReal* address, GnomonPartial* partial) {
  Entry* entry = find(cache, address);
  if (!entry) return false;
  *partial = entry->partial;
  (void)tdelete(entry, cache, compare);
  free(entry);
  return Gnomon_FinishPartial(*partial) == *address;
}

void gn_cache_clear(void** cache) {
  tdestroy(*cache, free);
  *cache = NULL;
}
