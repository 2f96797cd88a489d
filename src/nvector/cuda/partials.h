#pragma once

#include "nvector/cuda/finish.h"

// At length 0 the total is not read.
GnomonPartial gn_make_partial(GnScope scope, const GnTotal* total);

// A partial of the max norm can also say which element is the largest. Merging keeps that index
// right. It starts out as GN_NO_INDEX.
GnomonPartial gn_with_index(GnomonPartial partial, size_t index);
size_t gn_index_of(GnomonPartial partial);
