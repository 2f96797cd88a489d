// The memory that a reduction needs on the host. It is on the heap, because callers' threads may
// have small stacks. A vector and its clones keep one, and reductions that overlap in time get one
// each.
#pragma once

#include "nvector/cuda/host/loops.h"
#include "nvector/cuda/ir/backend.h"

// The most results that one parallel loop computes.
enum { GN_RESULTS_PER_LOOP = 8 };

// The state of one result within a tile.
typedef union {
  _Alignas(64) GnReal items[GN_HOST_ROW];  // gn_run_tile initialises these
  GnBinAccumulator accumulator;            // of a binned sum; gn_run_tile adds to it
} GnTileResult;

// What one CPU thread needs.
typedef struct {
  GnTileResult results[GN_RESULTS_PER_LOOP];
  GnReal partials[GN_RESULTS_PER_LOOP][GN_DEFAULT_THREADS];  // of a virtual block's threads
} GnThreadScratch;

typedef struct GnHostWorkspace {
  GnThreadScratch scratch;  // for the calling thread; OpenMP's own threads use their stacks
  GnReal partials[GN_RESULTS_PER_LOOP][GN_MAX_VIRTUAL_BLOCKS];
  _Atomic(struct GnHostWorkspace*)* idle;  // where it goes back to
} GnHostWorkspace;

// The backend's entries of these names. A reserved future's `running` is a GnHostWorkspace.
GnStatus gn_host_create_state(SUNMemoryHelper helper, void** state);
void gn_host_destroy_state(void* state, cudaStream_t stream);
GnStatus gn_host_reserve(void* state, const GnReduction* reduction, const GnLaunch* launch,
                         GnFuture* future);

// Takes the workspace back from a future. It is also the backend's `cancel`.
void gn_host_release(GnFuture* future);
