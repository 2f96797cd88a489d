// Making ordinary host memory reachable from the device.
#pragma once

#include "common/status.h"

// Whether this is ordinary host memory, which CUDA has neither allocated nor registered.
static inline bool gn_is_pageable(const void* address) {
  struct cudaPointerAttributes attributes;
  return gn_failed(gn_cuda_status(cudaPointerGetAttributes(&attributes, address), "")) ||
         attributes.type == cudaMemoryTypeUnregistered;
}

static inline GnStatus gn_register(void* array, size_t bytes) {
  return gn_cuda_status(
      cudaHostRegister(array, bytes, cudaHostRegisterMapped | cudaHostRegisterPortable),
      "cannot pin host memory");
}

// Fails unless kernels on the current device can reach registered memory by its host address.
static inline GnStatus gn_check_registered_access(void) {
  int device = 0;
  int can = 0;
  cudaError_t error = cudaGetDevice(&device);
  if (error == cudaSuccess)
    error = cudaDeviceGetAttribute(&can, cudaDevAttrCanUseHostPointerForRegisteredMem, device);
  if (error != cudaSuccess || can) return gn_cuda_status(error, "cannot query the device");
  return gn_failure(SUN_ERR_ARG_INCOMPATIBLE,
                    "N_VSetArrayPointer gave a managed vector ordinary host memory, which this "
                    "device cannot use; supply a Jacobian function, or use an iterative solver");
}

// It fails harmlessly if a device reset has unregistered the array already.
static inline void gn_unregister(void* array) {
  (void)gn_cuda_status(cudaHostUnregister(array), "");
}
