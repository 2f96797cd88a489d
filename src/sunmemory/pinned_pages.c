#include "sunmemory/pinned_pages.h"

#include <stdlib.h>

#include "runtime/device.h"
#include "runtime/host_memory.h"

static void free_page(void* page) {
  GN_DEVICE_GUARD(guard);
  gn_relax_capture(GN_ONLY_DEVICE, &guard);
  gn_unregister(page);
  free(page);
}

GnStatus gn_take_pinned_page(GnPinnedPages* pages, void** page) {
  void* taken = NULL;
  for (size_t k = 0; !taken && k < GN_SPARE_PAGES; k++)
    taken = atomic_exchange(&pages->spare[k], NULL);
  if (!taken && posix_memalign(&taken, GN_PINNED_PAGE_BYTES, GN_PINNED_PAGE_BYTES) != 0)
    return gn_failure(SUN_ERR_MALLOC_FAIL, "no host memory for a reduction's results");

  const GnStatus status =
      gn_is_pageable(taken) ? gn_register(taken, GN_PINNED_PAGE_BYTES) : gn_ok();
  if (gn_failed(status))
    free(taken);
  else
    *page = taken;
  return status;
}

void gn_return_pinned_page(GnPinnedPages* pages, void* page) {
  for (size_t k = 0; k < GN_SPARE_PAGES; k++) {
    void* vacant = NULL;
    if (atomic_compare_exchange_strong(&pages->spare[k], &vacant, page)) return;
  }
  free_page(page);
}

void gn_free_pinned_pages(GnPinnedPages* pages) {
  for (size_t k = 0; k < GN_SPARE_PAGES; k++) {
    void* page = atomic_exchange(&pages->spare[k], NULL);
    if (page) free_page(page);
  }
}
