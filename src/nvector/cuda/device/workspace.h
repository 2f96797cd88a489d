// The memory that a reduction needs, pooled between a vector and its clones. A solver with thirty
// clones allocates one workspace, and reductions that are under way at the same time get one each.
#pragma once

#include <pthread.h>

#include "nvector/cuda/device/kernels/kernels.h"
#include "sunmemory/helper.h"

typedef struct GnWorkspace {
  GnScratch scratch;
  GnResultSlot* host_slots;  // scratch.slots as the host sees them
  size_t partial_bytes;      // that it has room for
  cudaEvent_t event;         // NULL until a request needs one
  bool may_poll;             // false where spinning is unsafe or unwanted
  SUNMemory device_memory;
  SUNMemory pinned_memory;  // NULL if the slots came straight from CUDA
  struct GnWorkspace* next;
} GnWorkspace;

typedef struct {
  pthread_mutex_t lock;
  GnWorkspace* idle;
  SUNMemoryHelper helper;  // must outlive the pool
} GnWorkspacePool;

// Allocates nothing.
void gn_pool_init(GnWorkspacePool* pool, SUNMemoryHelper helper);
void gn_pool_destroy(GnWorkspacePool* pool, cudaStream_t stream);

// A workspace for use on `stream`, with a sequence number that no slot holds yet.
GnStatus gn_pool_acquire(GnWorkspacePool* pool, size_t partial_bytes, cudaStream_t stream,
                         GnWorkspace** workspace);

// For a workspace whose kernel has delivered its results.
void gn_pool_release(GnWorkspacePool* pool, GnWorkspace* workspace);

// For one whose state is unknown.
void gn_pool_discard(GnWorkspacePool* pool, GnWorkspace* workspace, cudaStream_t stream);
