// The memory that a reduction needs, pooled between a vector and its clones. A solver with thirty
// clones allocates one workspace, and reductions that are under way at the same time get one each.
#pragma once

#include "nvector/cuda/device/kernels/kernels.h"
#include "sunmemory/helper.h"

typedef struct GnWorkspacePool GnWorkspacePool;

typedef struct GnWorkspace {
  GnWorkspacePool* pool;
  GnScratch scratch;
  GnResultSlot* host_slots;  // scratch.slots as the host sees them
  size_t partial_bytes;      // that it has room for
  cudaEvent_t event;         // NULL until a request needs one
  bool may_poll;             // false where spinning is unsafe or unwanted
  SUNMemory device_memory;
  SUNMemory pinned_memory;      // if the slots came from the helper
  GnPinnedPages* pinned_pages;  // if they are a page of the pool helper
  struct GnWorkspace* next;     // in the pool's list of idle workspaces

  // The reduction that is using the workspace.
  cudaStream_t stream;
  bool detached;   // then `event` marks the reduction's place, and the stream may be gone
  size_t count;    // of its results
  size_t batch;    // results that arrive together
  size_t arrived;  // results that the host has seen
} GnWorkspace;

// These two take a GnWorkspacePool, as the backend's state. The helper must outlive the pool.
GnStatus gn_pool_create(SUNMemoryHelper helper, void** pool);
void gn_pool_destroy(void* state, cudaStream_t stream);

// A workspace for use on `stream`, with a sequence number that no slot holds yet.
GnStatus gn_pool_acquire(GnWorkspacePool* pool, size_t partial_bytes, cudaStream_t stream,
                         GnWorkspace** workspace);

// For a workspace whose kernel has delivered its results.
void gn_pool_release(GnWorkspace* workspace);

// Frees a workspace, whatever state its memory is in. No kernel may still be using it.
void gn_pool_discard(GnWorkspace* workspace, cudaStream_t stream);
