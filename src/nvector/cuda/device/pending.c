#include "nvector/cuda/device/pending.h"

GnStatus gn_pending_prepare(GnPending* pending, GnWorkspacePool* pool, size_t count,
                            GnReduceShape shape, cudaStream_t stream) {
  pending->pool = pool;
  pending->stream = stream;
  pending->count = count;
  pending->shape = shape;
  return gn_pool_acquire(pool, gn_partial_bytes(shape), stream, &pending->workspace);
}

static GnStatus conclude(GnPending* pending, GnStatus status) {
  GnWorkspace* workspace = pending->workspace;
  pending->workspace = NULL;
  if (gn_failed(status)) {
    gn_pool_discard(pending->pool, workspace, pending->stream);
    return status;
  }
  for (size_t j = 0; j < pending->count; j++) pending->totals[j] = workspace->host_slots[j].total;
  gn_pool_release(pending->pool, workspace);
  return status;
}

GnStatus gn_pending_launched(GnPending* pending, cudaError_t error) {
  if (error == cudaSuccess) return gn_ok();
  return conclude(pending, gn_cuda_status(error, "the kernel launch failed"));
}

GnStatus gn_pending_detach(GnPending* pending) {
  GnWorkspace* workspace = pending->workspace;
  if (!workspace) return gn_ok();
  const unsigned flags = cudaEventDisableTiming | (workspace->may_poll ? 0 : cudaEventBlockingSync);
  cudaError_t error =
      workspace->event ? cudaSuccess : cudaEventCreateWithFlags(&workspace->event, flags);
  if (error == cudaSuccess) error = cudaEventRecord(workspace->event, pending->stream);
  const GnStatus status = gn_cuda_status(error, "cannot mark the reduction's place in its stream");
  if (gn_failed(status)) {
    (void)gn_pending_collect(pending, true);  // the kernel must not outlive its workspace
    return status;
  }
  pending->event = workspace->event;
  pending->stream = NULL;
  return status;
}

// ---- Waiting

// The acquire pairs with the kernel's release (see announce in reduce_grid.cuh), so the totals are
// read after the number that vouches for them. No value could serve as the flag: all are legal.
static bool has_arrived(GnPending* pending) {
  const GnWorkspace* workspace = pending->workspace;
  for (; pending->arrived < pending->count; pending->arrived += pending->shape.batch) {
    const uint64_t* sequence = &workspace->host_slots[pending->arrived].sequence;
    if (__atomic_load_n(sequence, __ATOMIC_ACQUIRE) != workspace->scratch.sequence) return false;
  }
  return true;
}

// A kernel that faults never answers, and only asking CUDA reveals that.
static cudaError_t ask_cuda(const GnPending* pending) {
  const cudaError_t error =
      pending->event ? cudaEventQuery(pending->event) : cudaStreamQuery(pending->stream);
  if (cudaPeekAtLastError() == cudaErrorNotReady) (void)cudaGetLastError();
  return error;
}

static void relax_cpu(void) {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  __asm__ volatile("isb");
#endif
}

static cudaError_t await(GnPending* pending, bool may_poll) {
  for (int query = 0; may_poll && query < GN_QUERIES_BEFORE_SYNCHRONIZE; query++) {
    for (int spin = 0; spin < GN_POLLS_PER_QUERY; spin++) {
      if (has_arrived(pending)) return cudaSuccess;
      relax_cpu();
    }
    const cudaError_t error = ask_cuda(pending);
    if (error != cudaErrorNotReady) return error;
  }
  return pending->event ? cudaEventSynchronize(pending->event)
                        : cudaStreamSynchronize(pending->stream);
}

GnStatus gn_pending_collect(GnPending* pending, bool wait) {
  if (gn_pending_is_done(pending)) return gn_ok();
  const bool may_poll = pending->workspace->may_poll && !pending->managed;
  cudaError_t error = cudaSuccess;
  if (!may_poll || !has_arrived(pending))
    error = wait ? await(pending, may_poll) : ask_cuda(pending);
  if (error == cudaErrorNotReady) return gn_ok();
  if (error == cudaSuccess && !has_arrived(pending))
    return conclude(pending,
                    gn_failure(SUN_ERR_EXT_FAIL, "the kernel ended without delivering its result"));
  return conclude(pending, gn_cuda_status(error, "the device failed while the result was awaited"));
}
