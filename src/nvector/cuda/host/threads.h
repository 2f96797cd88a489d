#pragma once

#include "common/linkage.h"

// The most threads that a parallel region of the host backend may have.
int gn_host_threads(void) GN_INTERNAL_EXPORT(gn_host_threads);
