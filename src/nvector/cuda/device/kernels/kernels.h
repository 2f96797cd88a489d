// The kernels as C sees them. Each function queues one launch and returns its outcome.
#pragma once

#include <stdint.h>

#include "common/tuning.h"
#include "nvector/cuda/ir/fused_program.h"
#include "nvector/cuda/ir/link.h"
#include "nvector/cuda/ir/scatter.h"
#include "nvector/cuda/ir/tree.h"
#include "runtime/launch.h"

GN_BEGIN_C

// ---- One step

cudaError_t gn_launch_map(const GnStep* step, size_t length, const GnLaunch* launch);

// ---- Several steps

// Whole groups of GN_CHAIN_GROUP links. No link loads what an earlier one of its group stores.
typedef struct {
  size_t count;
  GnLink links[GN_MAX_STEPS];
} GnChain;

cudaError_t gn_launch_chain(const GnChain* chain, size_t length, const GnLaunch* launch);

// ---- Reductions

// Device memory that is all zero between launches: each kernel restores what it changes.
typedef struct {
  GnReal atomic_totals[GN_MAX_RESULTS];
  unsigned tickets[GN_MAX_RESULTS];
} GnCounters;

// Pinned host memory that the device writes. A total is valid once its sequence number matches.
typedef struct {
  GnTotal total;
  uint64_t sequence;
} GnResultSlot;

// One launch's view of a workspace, in device addresses.
typedef struct {
  GnCounters* counters;
  void* partials;       // a row for each result, with an entry for each virtual block
  GnResultSlot* slots;  // one for each result
  uint64_t sequence;
} GnScratch;

typedef struct {
  unsigned threads;         // per block: whole warps
  unsigned virtual_blocks;  // per result
  unsigned batch;           // results that one block computes
  bool binned;
} GnReduceShape;

// Room for the partials of any reduction of this shape.
static inline size_t gn_partial_bytes(GnReduceShape shape) {
  return (shape.binned ? sizeof(GnBins) : sizeof(GnReal)) * GN_MAX_RESULTS * shape.virtual_blocks;
}

// For one result that is not binned.
GnReduceShape gn_plain_shape(size_t length, const GnLaunch* launch);

GnReduceShape gn_reduce_shape(const GnReduction* reduction, const GnLaunch* launch);

// The kernel writes the sequence number only into the first slot of each batch, once all the
// batch's totals are stored.
cudaError_t gn_launch_reduce(const GnReduction* reduction, GnReduceShape shape,
                             const GnScratch* scratch, const GnLaunch* launch);

// ---- Fused programs

// For a program without a reduction.
cudaError_t gn_launch_program(const GnWork* program, const GnLaunch* launch);

// Whether registers and the policy's block algorithm have room for this many results at once.
bool gn_can_end_program(const GnReduction* reduction, const GnLaunch* launch);

GnReduceShape gn_program_reduce_shape(const GnReduction* reduction, const GnLaunch* launch);
cudaError_t gn_launch_program_reduce(const GnWork* program, GnReduceShape shape,
                                     const GnScratch* scratch, const GnLaunch* launch);

// ---- Scatter-add

// A reduction whose result is 0 unless an index is out of range.
cudaError_t gn_launch_index_test(const GnScatter* scatter, GnReduceShape shape,
                                 const GnScratch* scratch, const GnLaunch* launch);

// The copies must be zeroed. Adding them up takes a second launch.
cudaError_t gn_launch_scatter(const GnScatter* scatter, const GnLaunch* launch);

GN_END_C
