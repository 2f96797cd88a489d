#pragma once

#include "nvector/cuda/device/kernels/kernels.h"
#include "sunlinsol/lu/formulas.h"

GN_BEGIN_C

// `factors` is a GnFactors. Unless `scratch` is NULL, the kernel returns the first singular column
// in the `index` of a GnTotal, in the same way as a reduction returns its result.
cudaError_t gn_launch_factor(const void* factors, const GnScratch* scratch, const GnLaunch* launch);

GN_END_C
