#pragma once

#include "nvector/cuda/finish.h"

// At length 0 the total is not read.
GnomonPartial gn_make_partial(GnScope scope, const GnTotal* total);
