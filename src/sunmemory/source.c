#define _DEFAULT_SOURCE  // for madvise
#include "sunmemory/source.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "runtime/device.h"

enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20 };

GnStatus gn_source_use_pool(GnSource* source, size_t keep_bytes) {
  GN_DEVICE_GUARD(guard);
  gn_relax_capture(GN_ONLY_DEVICE, &guard);
  int device = 0;
  cudaMemPool_t pool = NULL;
  uint64_t kept = 0;
  uint64_t wanted = keep_bytes;
  cudaError_t error = cudaGetDevice(&device);
  if (error == cudaSuccess) error = cudaDeviceGetMemPool(&pool, device);
  if (error == cudaSuccess)
    error = cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept);
  if (error == cudaSuccess && kept < wanted)
    error = cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &wanted);
  source->pooled = true;
  return gn_cuda_status(error, "the device has no stream-ordered memory pool");
}

static GnStatus allocate_host(void** array, size_t bytes) {
  // Aligned, so that none of the host backend's vector loads straddles two lines.
  if (posix_memalign(array, CACHE_LINE, bytes) != 0)
    return gn_failure(SUN_ERR_MALLOC_FAIL, "cannot allocate host memory");
  // Ask for huge pages wherever the array covers a whole one. With ordinary pages, a loop over many
  // arrays keeps missing the TLB.
  const size_t skipped = -(uintptr_t)*array % HUGE_PAGE;
  if (bytes >= skipped + HUGE_PAGE)
    (void)madvise((char*)*array + skipped, (bytes - skipped) / HUGE_PAGE * HUGE_PAGE,
                  MADV_HUGEPAGE);
  return gn_ok();
}

GnStatus gn_source_allocate(const GnSource* source, void** array, size_t bytes, SUNMemoryType type,
                            cudaStream_t stream) {
  if (bytes == 0) return gn_ok();  // which cudaMallocManaged would refuse
  if (type == SUNMEMTYPE_HOST) return allocate_host(array, bytes);
  GN_DEVICE_GUARD(guard);
  gn_relax_capture(GN_ONLY_DEVICE, &guard);
  if (type == SUNMEMTYPE_PINNED)
    return gn_cuda_status(cudaMallocHost(array, bytes), "cannot allocate pinned memory");
  if (type == SUNMEMTYPE_UVM)
    return gn_cuda_status(cudaMallocManaged(array, bytes, cudaMemAttachGlobal),
                          "cannot allocate managed memory");
  return gn_cuda_status(
      source->pooled ? cudaMallocAsync(array, bytes, stream) : cudaMalloc(array, bytes),
      "cannot allocate device memory");
}

GnStatus gn_source_free(const GnSource* source, void* array, SUNMemoryType type,
                        cudaStream_t stream) {
  if (type == SUNMEMTYPE_HOST || !array) {
    free(array);
    return gn_ok();
  }
  GN_DEVICE_GUARD(guard);
  gn_relax_capture(GN_ONLY_DEVICE, &guard);
  cudaError_t error = cudaSuccess;
  if (type == SUNMEMTYPE_PINNED)
    error = cudaFreeHost(array);
  else if (type == SUNMEMTYPE_DEVICE && source->pooled)
    error = cudaFreeAsync(array, stream);
  else
    error = cudaFree(array);
  // A static object's destructor may run after CUDA has shut down and freed everything.
  return gn_cuda_status(error == cudaErrorCudartUnloading ? cudaSuccess : error,
                        "cannot free memory");
}
