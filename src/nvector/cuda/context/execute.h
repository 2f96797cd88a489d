// Hands work to a context's backend at once, and counts what that does.
#pragma once

#include "nvector/cuda/context/context.h"

// `future` is needed only if the work has a reduction.
GnStatus gn_execute(GnContext* context, const GnWork* work, const GnLaunch* launch,
                    GnFuture* future);

// Tests the indices, and adds nothing if one is bad. It allocates the scatter's copies itself.
GnStatus gn_execute_scatter(GnContext* context, GnScatter* scatter, const GnLaunch* launch,
                            GnBadIndex* bad_index);

GnStatus gn_execute_search(GnContext* context, const GnLargestSearch* search,
                           const GnLaunch* launch, size_t* index);
