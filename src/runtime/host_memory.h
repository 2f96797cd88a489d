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

// It fails harmlessly if a device reset has unregistered the array already.
static inline void gn_unregister(void* array) {
  (void)gn_cuda_status(cudaHostUnregister(array), "");
}
