// A solver gathers local dot products in a buffer, and then has the buffer summed over the ranks.
// Summing the rounded values would make a binned result depend on the partition, so the unrounded
// partial behind each address is cached until that address is summed or written again.
#pragma once

#include <gnomon/requests.h>

#include "common/portable.h"

// `*cache` is NULL while it is empty. Returns false if there is no memory.
bool gn_cache_put(void** cache, const GnReal* address, GnomonPartial partial);

// Removes the address's entry. Returns false if there was none, or if the caller has since changed
// the value at that address.
bool gn_cache_take(void** cache, const GnReal* address, GnomonPartial* partial);

void gn_cache_clear(void** cache);
