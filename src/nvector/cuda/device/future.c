#include "nvector/cuda/device/future.h"

#include "runtime/streams.h"

static GnStatus reserve(GnFuture* future, GnWorkspacePool* pool, size_t count, GnReduceShape shape,
                        cudaStream_t stream) {
  GnWorkspace* workspace = NULL;
  const GnStatus status = gn_pool_acquire(pool, gn_partial_bytes(shape), stream, &workspace);
  if (gn_failed(status)) return status;
  workspace->stream = stream;
  workspace->detached = false;
  workspace->count = count;
  workspace->arrived = 0;
  future->running = workspace;
  return status;
}

GnStatus gn_cuda_reserve(void* state, const GnReduction* reduction, const GnLaunch* launch,
                         GnFuture* future) {
  return reserve(future, state, reduction->count, gn_reduce_shape(reduction, launch),
                 launch->stream);
}

void gn_cuda_cancel(GnFuture* future) {
  GnWorkspace* workspace = future->running;
  future->running = NULL;
  gn_pool_discard(workspace, workspace->stream);
}

static GnStatus finish(GnFuture* future, GnStatus status) {
  GnWorkspace* workspace = future->running;
  future->status = status;
  if (gn_failed(status)) {
    // The kernel may still be running, and must not outlive its workspace.
    (void)gn_wait_for_device();
    gn_cuda_cancel(future);
    return status;
  }
  for (size_t j = 0; j < workspace->count; j++) future->totals[j] = workspace->host_slots[j].total;
  future->running = NULL;
  gn_pool_release(workspace);
  return status;
}

GnStatus gn_cuda_detach(GnFuture* future) {
  GnWorkspace* workspace = future->running;
  const unsigned flags = cudaEventDisableTiming | (workspace->may_poll ? 0 : cudaEventBlockingSync);
  cudaError_t error =
      workspace->event ? cudaSuccess : cudaEventCreateWithFlags(&workspace->event, flags);
  if (error == cudaSuccess) error = cudaEventRecord(workspace->event, workspace->stream);
  const GnStatus status = gn_cuda_status(error, "cannot record an event after the reduction");
  if (gn_failed(status)) {
    (void)gn_cuda_wait(future, true);  // the kernel must not outlive its workspace
    return status;
  }
  workspace->detached = true;
  workspace->stream = NULL;
  return status;
}

// ---- Waiting

// The acquire pairs with the kernel's release (see signal_host in reduce_grid.cuh), so the totals
// are read only after their sequence number. A total cannot serve as its own flag, because every
// bit pattern is a legal result.
static bool has_arrived(GnWorkspace* workspace) {
  for (; workspace->arrived < workspace->count; workspace->arrived += workspace->batch) {
    const uint64_t* sequence = &workspace->host_slots[workspace->arrived].sequence;
    if (__atomic_load_n(sequence, __ATOMIC_ACQUIRE) != workspace->scratch.sequence) return false;
  }
  return true;
}

// A kernel that faults never writes its sequence number, and only a query to CUDA reveals the
// fault.
static cudaError_t ask_cuda(const GnWorkspace* workspace) {
  const cudaError_t error =
      workspace->detached ? cudaEventQuery(workspace->event) : cudaStreamQuery(workspace->stream);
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

static cudaError_t await(GnWorkspace* workspace, bool may_poll) {
  for (int query = 0; may_poll && query < GN_QUERIES_BEFORE_SYNCHRONIZE; query++) {
    for (int spin = 0; spin < GN_POLLS_PER_QUERY; spin++) {
      if (has_arrived(workspace)) return cudaSuccess;
      relax_cpu();
    }
    const cudaError_t error = ask_cuda(workspace);
    if (error != cudaErrorNotReady) return error;
  }
  return workspace->detached ? cudaEventSynchronize(workspace->event)
                             : cudaStreamSynchronize(workspace->stream);
}

GnStatus gn_cuda_wait(GnFuture* future, bool block) {
  GnWorkspace* workspace = future->running;
  const bool may_poll = workspace->may_poll && !future->managed;
  cudaError_t error = cudaSuccess;
  if (!may_poll || !has_arrived(workspace))
    error = block ? await(workspace, may_poll) : ask_cuda(workspace);
  if (error == cudaErrorNotReady) return gn_ok();
  if (error == cudaSuccess && !has_arrived(workspace))
    return finish(future,
                  gn_failure(SUN_ERR_EXT_FAIL, "the kernel ended without delivering its result"));
  return finish(future, gn_cuda_status(error, "the device failed while the result was awaited"));
}

GnStatus gn_cuda_run_for_total(void* state, const GnTotalKernel* kernel, const GnLaunch* launch,
                               GnTotal* total) {
  GnFuture future = {total, kernel->managed, .status = gn_ok()};
  GnStatus status =
      reserve(&future, state, 1, gn_plain_shape(kernel->length, launch), launch->stream);
  if (gn_failed(status)) return status;
  status = gn_launch_status(kernel->launch(kernel->work, gn_future_scratch(&future, 1), launch));
  if (!gn_failed(status)) return gn_cuda_wait(&future, true);
  gn_cuda_cancel(&future);
  return status;
}
