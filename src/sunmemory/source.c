#define _DEFAULT_SOURCE  // for madvise
#include "sunmemory/source.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20 };

GnStatus gn_source_use_pool(GnSource* source, size_t keep_bytes) {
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

void gn_source_destroy(GnSource* source) {
  for (size_t k = 0; source->pooled && k < GN_SPARE_BLOCKS; k++) {
    void* block = atomic_load(&source->spare[k]);
    if (block) (void)cudaFreeHost(block);
  }
}

static bool is_kept(const GnSource* source, size_t bytes) {
  return source->pooled && bytes == GN_SPARE_BYTES;
}

static cudaError_t allocate_pinned(GnSource* source, void** array, size_t bytes) {
  for (size_t k = 0; is_kept(source, bytes) && k < GN_SPARE_BLOCKS; k++) {
    *array = atomic_exchange(&source->spare[k], NULL);
    if (*array) return cudaSuccess;
  }
  return cudaMallocHost(array, bytes);
}

static cudaError_t free_pinned(GnSource* source, void* array, size_t bytes, cudaStream_t stream) {
  // The stream may still be using the block, and its next user may be on another.
  if (is_kept(source, bytes) && cudaStreamSynchronize(stream) == cudaSuccess) {
    for (size_t k = 0; k < GN_SPARE_BLOCKS; k++) {
      void* vacant = NULL;
      if (atomic_compare_exchange_strong(&source->spare[k], &vacant, array)) return cudaSuccess;
    }
  }
  return cudaFreeHost(array);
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

GnStatus gn_source_allocate(GnSource* source, void** array, size_t bytes, SUNMemoryType type,
                            cudaStream_t stream) {
  if (bytes == 0) return gn_ok();  // which cudaMallocManaged would refuse
  switch (type) {
  case SUNMEMTYPE_PINNED:
    return gn_cuda_status(allocate_pinned(source, array, bytes), "cannot allocate pinned memory");
  case SUNMEMTYPE_DEVICE:
    return gn_cuda_status(
        source->pooled ? cudaMallocAsync(array, bytes, stream) : cudaMalloc(array, bytes),
        "cannot allocate device memory");
  case SUNMEMTYPE_UVM:
    return gn_cuda_status(cudaMallocManaged(array, bytes, cudaMemAttachGlobal),
                          "cannot allocate managed memory");
  case SUNMEMTYPE_HOST: break;
  }
  return allocate_host(array, bytes);
}

GnStatus gn_source_free(GnSource* source, void* array, size_t bytes, SUNMemoryType type,
                        cudaStream_t stream) {
  cudaError_t error = cudaSuccess;
  if (type == SUNMEMTYPE_HOST || !array)
    free(array);
  else if (type == SUNMEMTYPE_PINNED)
    error = free_pinned(source, array, bytes, stream);
  else if (type == SUNMEMTYPE_DEVICE && source->pooled)
    error = cudaFreeAsync(array, stream);
  else
    error = cudaFree(array);
  // A static object's destructor may run after CUDA has shut down and freed everything.
  return gn_cuda_status(error == cudaErrorCudartUnloading ? cudaSuccess : error,
                        "cannot free memory");
}
