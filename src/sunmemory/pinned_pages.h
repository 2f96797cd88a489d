// Pages of mapped pinned memory that a pool helper keeps for reuse. Every new solver needs
// one for the results of its reductions, and pinning or unpinning memory stalls the whole device.
//
// The pages are the library's own memory, registered with CUDA. cudaDeviceReset would free memory
// from cudaMallocHost under the helper, but it only unregisters these.
#pragma once

#include <stdatomic.h>

#include "common/status.h"

enum { GN_PINNED_PAGE_BYTES = 4096, GN_SPARE_PAGES = 64 };

// Zeroed, it is empty. Any number of threads may use it.
typedef struct GnPinnedPages {
  _Atomic(void*) spare[GN_SPARE_PAGES];
} GnPinnedPages;

GnStatus gn_take_pinned_page(GnPinnedPages* pages, void** page);

// The device must have finished with the page.
void gn_return_pinned_page(GnPinnedPages* pages, void* page);

void gn_free_pinned_pages(GnPinnedPages* pages);
