#pragma once

#include "nvector/cuda/device/kernels/kernels.h"
#include "sunlinsol/lu.h"

GN_BEGIN_C

// Unless `scratch` is NULL, the kernel delivers the first singular column as a reduction does its
// total, in `index`.
cudaError_t gn_launch_factor(const GnFactors* factors, const GnScratch* scratch,
                             cudaStream_t stream);

GN_END_C
