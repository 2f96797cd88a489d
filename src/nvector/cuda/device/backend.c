// The CUDA backend's table.
#include "nvector/cuda/device/backend.h"

#include "nvector/cuda/device/future.h"
#include "runtime/policy.h"
#include "runtime/streams.h"

static GnStatus copy(SUNMemoryHelper helper, SUNMemory to, SUNMemory from, size_t bytes,
                     cudaStream_t stream, bool* waited) {
  *waited = true;
  return to->ptr == from->ptr ? gn_wait_for_stream(stream)
                              : gn_helper_copy(helper, to, from, bytes, stream);
}

const GnBackend gn_cuda_backend = {.id = GNOMON_BACKEND_CUDA,
                                   .memory_type = SUNMEMTYPE_DEVICE,
                                   .default_scatter = GNOMON_SCATTER_ATOMIC,
                                   .create_state = gn_pool_create,
                                   .destroy_state = gn_pool_destroy,
                                   .get_launch = gn_policy_launch,
                                   .get_stream = gn_policy_stream,
                                   .is_capturing = gn_stream_is_capturing,
                                   .wait_for_stream = gn_wait_for_stream,
                                   .copy = copy,
                                   .reserve = gn_cuda_reserve,
                                   .cancel = gn_cuda_cancel,
                                   .run = gn_cuda_run,
                                   .can_fuse = gn_cuda_can_fuse,
                                   .detach = gn_cuda_detach,
                                   .wait = gn_cuda_wait,
                                   .search = gn_cuda_search,
                                   .find_bad_index = gn_cuda_find_bad_index,
                                   .scatter = gn_cuda_scatter};
