// Launches a reduction and waits for its results to appear in pinned memory. That is sooner than
// CUDA could say that the kernel has ended, and needs no copy.
#include "cuda/executor.h"
#include "cuda/streams.h"

typedef struct {
  const GnWorkspace* workspace;
  size_t count, batch;
  size_t arrived;  // results, so far
} Awaited;

// The acquire pairs with the kernel's release (see publish in reduce_grid.cuh), so the values are
// read after the number that vouches for them. No value could serve as the flag: all are legal.
static bool has_arrived(Awaited* awaited) {
  const GnWorkspace* workspace = awaited->workspace;
  for (; awaited->arrived < awaited->count; awaited->arrived += awaited->batch) {
    const uint64_t* sequence = &workspace->host_slots[awaited->arrived].sequence;
    if (__atomic_load_n(sequence, __ATOMIC_ACQUIRE) != workspace->scratch.sequence) return false;
  }
  return true;
}

static void relax_cpu(void) {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  __asm__ volatile("isb");
#endif
}

// cudaErrorNotReady if the wait has grown long. A kernel that faults never answers, and only
// asking CUDA reveals that.
static cudaError_t poll(Awaited* awaited, cudaStream_t stream) {
  for (int query = 0; query < GN_QUERIES_BEFORE_SYNCHRONIZE; query++) {
    for (int spin = 0; spin < GN_POLLS_PER_QUERY; spin++) {
      if (has_arrived(awaited)) return cudaSuccess;
      relax_cpu();
    }
    const cudaError_t error = cudaStreamQuery(stream);
    if (error != cudaErrorNotReady) return error;
    if (cudaPeekAtLastError() == cudaErrorNotReady) (void)cudaGetLastError();
  }
  return cudaErrorNotReady;
}

static GnStatus await(Awaited* awaited, cudaStream_t stream, bool may_poll) {
  cudaError_t error = may_poll ? poll(awaited, stream) : cudaErrorNotReady;
  if (error == cudaErrorNotReady) error = cudaStreamSynchronize(stream);
  if (error == cudaSuccess && !has_arrived(awaited))
    return gn_failure(SUN_ERR_EXT_FAIL, "the kernel ended without delivering its result");
  return gn_cuda_status(error, "the device failed while the result was awaited");
}

GnStatus gn_cuda_reduce(const GnProgram* program, const GnReduction* reduction,
                        const GnLaunch* launch, GnWorkspacePool* pool, bool managed,
                        GnReal* results) {
  bool capturing = false;
  GnStatus status = gn_stream_is_capturing(launch->stream, &capturing);
  if (gn_failed(status)) return status;
  if (capturing)
    return gn_failure(SUN_ERR_ARG_INCOMPATIBLE,
                      "a reduction cannot be captured into a CUDA graph: it has to wait");

  const GnReduceShape shape =
      (program ? gn_program_reduce_shape : gn_reduce_shape)(reduction, launch);
  GnWorkspace* workspace = NULL;
  status = gn_pool_acquire(pool, shape.virtual_blocks, launch->stream, &workspace);
  if (gn_failed(status)) return status;

  status =
      gn_cuda_status(program ? gn_launch_program_reduce(program, shape, &workspace->scratch, launch)
                             : gn_launch_reduce(reduction, shape, &workspace->scratch, launch),
                     "the kernel launch failed");
  Awaited awaited = {.workspace = workspace, .count = reduction->count, .batch = shape.batch};
  if (!gn_failed(status)) status = await(&awaited, launch->stream, workspace->may_poll && !managed);
  if (gn_failed(status)) {
    gn_pool_discard(pool, workspace, launch->stream);
    return status;
  }

  for (size_t j = 0; j < reduction->count; j++) results[j] = workspace->host_slots[j].value;
  gn_pool_release(pool, workspace);
  return status;
}
