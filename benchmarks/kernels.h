// The benchmarks' own work on the GPU, all on stream 0.
#pragma once

#include <cuda_runtime.h>

#include "problem.h"

#ifdef __cplusplus
extern "C" {
#endif

cudaError_t launch_empty_kernel(void);
// Its kernel only stores the value, where the host may poll for it.
cudaError_t launch_signal(uint64_t* flag, uint64_t value);
cudaError_t launch_callback(Callback callback);

// cub::DeviceReduce, with the result brought to the host as a vector's reduction must bring it.
cudaError_t cub_sum_of_magnitudes(const sunrealtype* x, size_t length, sunrealtype* result);
cudaError_t cub_minimum(const sunrealtype* x, size_t length, sunrealtype* result);

#ifdef __cplusplus
}
#endif
