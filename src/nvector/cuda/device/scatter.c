#include "nvector/cuda/device/backend.h"
#include "nvector/cuda/device/future.h"
#include "runtime/streams.h"

// The kernel says only that some index is bad. This finds the first one for the error message, so
// it may be slow.
static GnStatus locate_bad_index(const GnScatter* scatter, cudaStream_t stream,
                                 GnBadIndex* bad_index) {
  enum { CHUNK = 1024 };
  sunindextype indices[CHUNK];
  for (size_t first = 0; first < scatter->count; first += CHUNK) {
    const size_t count = gn_min_size(CHUNK, scatter->count - first);
    GnStatus status =
        gn_cuda_status(cudaMemcpyAsync(indices, scatter->index + first, count * sizeof *indices,
                                       cudaMemcpyDefault, stream),
                       "an index is out of range, and cannot be fetched");
    if (!gn_failed(status)) status = gn_wait_for_stream(stream);
    if (gn_failed(status)) return status;
    *bad_index = gn_first_bad_index(indices, count, scatter->length);
    bad_index->position += first;
    if (bad_index->found) return status;
  }
  return gn_failure(SUN_ERR_ARG_CORRUPT, "the indices changed during the call");
}

GnStatus gn_cuda_find_bad_index(void* state, const GnScatter* scatter, const GnLaunch* launch,
                                GnBadIndex* bad_index) {
  const GnTotalKernel test = {gn_launch_index_test, scatter, .length = scatter->count};
  GnTotal any = {0};
  const GnStatus status = gn_cuda_run_for_total(state, &test, launch, &any);
  return gn_failed(status) || any.value == 0 ? status
                                             : locate_bad_index(scatter, launch->stream, bad_index);
}

GnStatus gn_cuda_scatter(const GnScatter* scatter, const GnLaunch* launch) {
  cudaError_t error = cudaSuccess;
  if (scatter->copies)
    error = cudaMemsetAsync(scatter->copies, 0, gn_copy_bytes(scatter), launch->stream);
  if (error == cudaSuccess) error = gn_launch_scatter(scatter, launch);
  const GnStatus launched = gn_launch_status(error);
  const GnStatus waited = scatter->copies ? gn_wait_for_stream(launch->stream) : gn_ok();
  return gn_failed(launched) ? launched : waited;
}
