// What a backend does, as a table of functions. All the vector's arithmetic goes through it. The
// layers above ask gn_is_on_host where arrays, policies or streams differ, and so does the block
// layer, whose kernels are not in this table.
#pragma once

#include "common/status.h"
#include "nvector/cuda/ir/scatter.h"
#include "nvector/cuda/ir/work.h"
#include "runtime/launch.h"

// The totals of a reduction that may still be running.
typedef struct {
  GnTotal* totals;  // where they go
  bool managed;     // an operand is in managed memory, which the host may touch after the wait
  void* running;    // the backend's state for the reduction; NULL once nothing is awaited
  GnStatus status;  // how it ended, once nothing is awaited
} GnFuture;

typedef struct {
  GnomonBackend id;
  SUNMemoryType memory_type;      // of the arrays that it computes in, unless they are managed
  GnomonScatter default_scatter;  // what GNOMON_SCATTER_DEFAULT stands for

  // Whatever the backend keeps for a vector and its clones. The helper outlives the state.
  GnStatus (*create_state)(SUNMemoryHelper helper, void** state);
  void (*destroy_state)(void* state, cudaStream_t stream);

  // ---- Streams. A backend that has none puts everything on stream 0, and never needs to wait.

  GnStatus (*get_launch)(const SUNCudaExecPolicy* policy, size_t length, GnLaunch* launch);
  GnStatus (*get_stream)(const SUNCudaExecPolicy* policy, cudaStream_t* stream);
  GnStatus (*is_capturing)(cudaStream_t stream, bool* capturing);
  GnStatus (*wait_for_stream)(cudaStream_t stream);

  // Follows the work on the stream, and is complete on return. The two arrays may be the same.
  GnStatus (*copy)(SUNMemoryHelper helper, SUNMemory to, SUNMemory from, size_t bytes,
                   cudaStream_t stream, bool* waited);

  // ---- Work

  // Gives a future the workspace that this reduction needs. The stream must not be under graph
  // capture. If `run` then fails or is never called, `cancel` must follow.
  GnStatus (*reserve)(void* state, const GnReduction* reduction, const GnLaunch* launch,
                      GnFuture* future);
  void (*cancel)(GnFuture* future);

  // Puts the work on the launch's stream, in one launch. Work with a reduction
  // needs a future that has been reserved. This is called under the queue's lock, so it calls none
  // of the user's code, such as a memory helper or an error handler.
  GnStatus (*run)(const GnWork* work, const GnLaunch* launch, GnFuture* future);

  // Whether `run` can take this reduction as the end of a fused program.
  bool (*can_fuse)(const GnReduction* reduction);

  // Prepares a running future for a later wait, by which time its stream may hold more work or have
  // been destroyed.
  GnStatus (*detach)(GnFuture* future);

  // For a future that is running: takes in the totals if they have arrived, or with `block` once
  // they have. All earlier work on the stream is then complete too. A failure also ends the future.
  GnStatus (*wait)(GnFuture* future, bool block);

  // Waits for the answer, so the stream must not be under graph capture.
  GnStatus (*search)(void* state, const GnLargestSearch* search, const GnLaunch* launch,
                     size_t* index);

  // ---- Scatter-add

  // Waits for the answer, so the stream must not be under graph capture.
  GnStatus (*find_bad_index)(void* state, const GnScatter* scatter, const GnLaunch* launch,
                             GnBadIndex* bad_index);

  // If the scatter has copies, they may be freed as soon as this returns.
  GnStatus (*scatter)(const GnScatter* scatter, const GnLaunch* launch);
} GnBackend;

static inline GnStatus gn_future_detach(const GnBackend* backend, GnFuture* future) {
  return future->running ? backend->detach(future) : gn_ok();
}

static inline GnStatus gn_future_wait(const GnBackend* backend, GnFuture* future, bool block) {
  return future->running ? backend->wait(future, block) : future->status;
}
