// The kernels as C sees them. Each function queues one launch and returns its outcome.
#pragma once

#include <stdint.h>

#include "common/tuning.h"
#include "nvector/cuda/ir/fused_program.h"
#include "nvector/cuda/ir/scatter.h"
#include "nvector/cuda/ir/tree.h"
#include "runtime/launch.h"

GN_BEGIN_C

// ---- Steps

cudaError_t gn_launch_map(const GnStep* step, size_t length, const GnLaunch* launch);

// For the steps of one call, or a fused program without a reduction.
cudaError_t gn_launch_steps(const GnWork* work, const GnLaunch* launch);

// ---- Reductions

// Device memory that is all zero between launches: each kernel restores what it changes.
typedef struct {
  GnReal atomic_totals[GN_MAX_RESULTS];
  unsigned tickets[GN_MAX_RESULTS];
  unsigned long long largest;  // of some integers, for atomicMax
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

// The most partials that a fused program leaves for each result. Its blocks may be smaller than the
// tree's virtual blocks, and more numerous.
static inline size_t gn_max_program_partials(size_t virtual_blocks) {
  return gn_min_size(virtual_blocks * GN_WARP, GN_MAX_VIRTUAL_BLOCKS);
}

// Room for the partials of any reduction of this shape, fused or not.
static inline size_t gn_partial_bytes(GnReduceShape shape) {
  const size_t alone = (size_t)GN_MAX_RESULTS * shape.virtual_blocks;
  const size_t fused = GN_MAX_PROGRAM_RESULTS * gn_max_program_partials(shape.virtual_blocks);
  return (shape.binned ? sizeof(GnBins) : sizeof(GnReal)) * (alone > fused ? alone : fused);
}

// For one result that is not binned.
GnReduceShape gn_plain_shape(size_t length, const GnLaunch* launch);

GnReduceShape gn_reduce_shape(const GnReduction* reduction, const GnLaunch* launch);

// The kernel writes the sequence number only into the first slot of each batch, once all the
// batch's totals are stored.
cudaError_t gn_launch_reduce(const GnReduction* reduction, GnReduceShape shape,
                             const GnScratch* scratch, const GnLaunch* launch);

// For a GnLargestSearch. Its total is an index.
cudaError_t gn_launch_search(const void* work, const GnScratch* scratch, const GnLaunch* launch);

// ---- Fused programs that end with a reduction

// A bin accumulator takes 8 registers, and the interpreter needs its own beside them.
enum { GN_MAX_BINNED_PROGRAM_RESULTS = 4 };

// For an ordered reduction, and for binned sums. All results are one
// batch, and only sums and maxima may have several. The policy's grid algorithm is ignored.
cudaError_t gn_launch_program_reduce(const GnWork* program, const GnScratch* scratch,
                                     const GnLaunch* launch);
cudaError_t gn_launch_program_binned(const GnWork* program, const GnScratch* scratch,
                                     const GnLaunch* launch);

// ---- Scatter-add

// A reduction over the entries of a GnScatter, whose result is 0 unless an index is out of range.
cudaError_t gn_launch_index_test(const void* work, const GnScratch* scratch,
                                 const GnLaunch* launch);

// The copies must be zeroed. Adding them up takes a second launch.
cudaError_t gn_launch_scatter(const GnScatter* scatter, const GnLaunch* launch);

GN_END_C
