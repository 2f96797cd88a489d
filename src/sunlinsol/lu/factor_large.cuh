#pragma once

#include "nvector/cuda/device/kernels/reduce_grid.cuh"
#include "sunlinsol/lu/formulas.h"

namespace gn {

// As gn_launch_factor, for blocks of any size. The plan's counters are NULL if the host does not
// wait for the singular column.
cudaError_t launch_large_factor(const GnFactors& factors, const ReducePlan& plan,
                                cudaStream_t stream);

}  // namespace gn
