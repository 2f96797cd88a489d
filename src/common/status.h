// How the layers below the entry points describe a failure. They never report one themselves, since
// only the entry point knows the function's name and the SUNContext.
#pragma once

#include <cuda_runtime.h>
#include <gnomon/compat.h>

#include "common/portable.h"

typedef struct {
  SUNErrCode code;
  cudaError_t cuda;  // cudaSuccess unless CUDA was the cause
  const char* what;  // a string literal, or text that outlives the status
} GnStatus;

static inline GnStatus gn_failure(SUNErrCode code, const char* what) {
  const GnStatus status = {code, cudaSuccess, what};
  return status;
}

static inline GnStatus gn_ok(void) { return gn_failure(SUN_SUCCESS, ""); }
static inline bool gn_failed(GnStatus status) { return status.code != SUN_SUCCESS; }

// The outcome of a CUDA call.
static inline GnStatus gn_cuda_status(cudaError_t error, const char* what) {
  if (error == cudaSuccess) return gn_ok();
  // Clear CUDA's last error, or the caller's next check would blame their own kernel.
  (void)cudaGetLastError();
  const GnStatus status = {error == cudaErrorMemoryAllocation ? SUN_ERR_MEM_FAIL : SUN_ERR_EXT_FAIL,
                           error, what};
  return status;
}

static inline GnStatus gn_launch_status(cudaError_t error) {
  return gn_cuda_status(error, "the kernel launch failed");
}
