#pragma once

#include "nvector/cuda/kinds.h"

// At length 0 the total is not read.
GnomonPartial gn_make_partial(GnScope scope, const GnTotal* total);
