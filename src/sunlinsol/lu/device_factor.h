#pragma once

#include "nvector/cuda/device/kernels/kernels.h"
#include "sunlinsol/lu/formulas.h"

GN_BEGIN_C

// `factors` is a GnFactors. Unless `scratch` is NULL, the kernel delivers the first singular column
// as a reduction does its total, in `index`.
cudaError_t gn_launch_factor(const void* factors, const GnScratch* scratch, const GnLaunch* launch);

GN_END_C
