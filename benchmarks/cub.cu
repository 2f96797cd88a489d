#include <cub/device/device_reduce.cuh>

#include "kernels.h"

namespace {

// Taking magnitudes of partial sums too changes nothing, and keeps CUB on its plain-pointer path.
struct AddMagnitudes {
  __device__ sunrealtype operator()(sunrealtype a, sunrealtype b) const {
    return fabs(a) + fabs(b);
  }
};

// CUB at its best: the scratch is allocated once, and the result goes straight to pinned memory.
template <typename Reduce>
cudaError_t run(sunrealtype* result, Reduce reduce) {
  static void* scratch = nullptr;
  static sunrealtype* pinned = nullptr;
  size_t scratch_bytes = size_t{1} << 20;
  cudaError_t error = scratch == nullptr ? cudaMalloc(&scratch, scratch_bytes) : cudaSuccess;
  if (error == cudaSuccess && pinned == nullptr) error = cudaMallocHost(&pinned, sizeof *pinned);
  if (error == cudaSuccess) error = reduce(scratch, scratch_bytes, pinned);
  if (error == cudaSuccess) error = cudaStreamSynchronize(nullptr);
  if (error == cudaSuccess) *result = *pinned;
  return error;
}

}  // namespace

cudaError_t cub_sum_of_magnitudes(const sunrealtype* x, size_t length, sunrealtype* result) {
  return run(result, [&](void* scratch, size_t& bytes, sunrealtype* out) {
    return cub::DeviceReduce::Reduce(scratch, bytes, x, out, static_cast<sunindextype>(length),
                                     AddMagnitudes{}, sunrealtype{0});
  });
}

cudaError_t cub_minimum(const sunrealtype* x, size_t length, sunrealtype* result) {
  return run(result, [&](void* scratch, size_t& bytes, sunrealtype* out) {
    return cub::DeviceReduce::Min(scratch, bytes, x, out, static_cast<sunindextype>(length));
  });
}
