// The grid layer: stage 4 of ir/tree.h, or atomics in its place, and the way back to the host.
// Each batch of results is combined on its own, by whichever of its blocks finishes last.
#pragma once

#include "nvector/cuda/device/kernels/kernels.h"
#include "nvector/cuda/device/kernels/reduce_block.cuh"

namespace gn {

struct ReducePlan {
  GnScratch scratch;
  unsigned virtual_blocks;
  GnomonBlockAlgorithm block_algorithm;
  GnomonGridAlgorithm grid_algorithm;
};

inline ReducePlan plan_of(const GnLaunch& launch, GnReduceShape shape, const GnScratch& scratch) {
  return {scratch, shape.virtual_blocks, launch.block_algorithm, launch.grid_algorithm};
}

// The shared memory that the block layer needs.
inline size_t block_bytes(const GnLaunch& launch, GnReduceShape shape) {
  if (shape.binned) return sizeof(GnBins) * (shape.threads / GN_WARP);
  return sizeof(GnReal) * shape.batch * block_words(launch.block_algorithm, shape.threads);
}

// An atomic total is stored XORed with the identity. Zeroed memory then holds the identity of every
// combiner, so no memset is needed before a launch. A sum's identity is 0, so a sum is stored
// unchanged and can use atomicAdd.
template <GnCombiner Combiner>
GN_DEVICE RealBits encode_total(GnReal total) {
  return bit_cast<RealBits>(total) ^ bit_cast<RealBits>(gn_identity(Combiner));
}
template <GnCombiner Combiner>
GN_DEVICE GnReal decode_total(RealBits bits) {
  return bit_cast<GnReal>(bits ^ bit_cast<RealBits>(gn_identity(Combiner)));
}

template <GnCombiner Combiner>
GN_DEVICE void atomic_join(GnReal* total, GnReal partial) {
  if constexpr (Combiner == GN_SUM) {
    Gnomon_AtomicAdd(total, partial);
  } else {
    atomic_update(total, 0, [=](RealBits bits) {
      return encode_total<Combiner>(gn_combine(Combiner, decode_total<Combiner>(bits), partial));
    });
  }
}

GN_DEVICE GnReal& partial_of(const ReducePlan& plan, unsigned result, unsigned virtual_block) {
  return static_cast<GnReal*>(plan.scratch.partials)[result * plan.virtual_blocks + virtual_block];
}

// Thread 0 stores the partials of one virtual block, or adds them atomically to the totals.
template <typename P>
GN_DEVICE void store_partials(const ReducePlan& plan, Results results, unsigned virtual_block,
                              const P& partials) {
#pragma unroll
  for (unsigned j = 0; j < P::kBatch; j++) {
    if (j >= results.count) break;
    const unsigned result = results.first + j;
    if (plan.grid_algorithm == GNOMON_GRID_ATOMIC)
      atomic_join<P::kCombiner>(&plan.scratch.counters->atomic_totals[result], partials.value[j]);
    else
      partial_of(plan, result, virtual_block) = partials.value[j];
  }
}

// All threads call this after the block's last store_partials. It returns, in all of them, whether
// this block is the last of its batch to finish.
//
// Ordering: thread 0's partials precede its ticket in program order, and the other threads' outputs
// precede it through the barrier in block_reduce. The ticket releases both. Tickets are
// read-modify-writes of one word, so taking the last acquires from every block, and the barrier
// here passes that on to the threads that read the partials.
GN_DEVICE bool finished_last(const ReducePlan& plan) {
  bool last = false;
  if (threadIdx.x == 0) {
    unsigned* const counter = &plan.scratch.counters->tickets[blockIdx.y];
    last = take_ticket(counter) == gridDim.x - 1;
    if (last) *counter = 0;
  }
  return __syncthreads_or(static_cast<int>(last)) != 0;
}

// All threads of the last block call this, and thread 0 holds the totals.
template <typename P>
GN_DEVICE P combine_partials(const ReducePlan& plan, Results results) {
  if (plan.grid_algorithm == GNOMON_GRID_ATOMIC) {
    if (threadIdx.x != 0) return P::identity();
    return P::from([&](unsigned j) {
      // The totals beyond a short last batch exist and are zero, so reading them is harmless.
      GnReal& total = plan.scratch.counters->atomic_totals[results.first + j];
      const auto bits = bit_cast<RealBits>(total);
      total = 0;
      return decode_total<P::kCombiner>(bits);
    });
  }

  P partials = P::identity();
  for (unsigned block = threadIdx.x; block < plan.virtual_blocks; block += blockDim.x) {
    partials.join(P::from([&](unsigned j) {
      return j < results.count ? partial_of(plan, results.first + j, block)
                               : gn_identity(P::kCombiner);
    }));
  }
  return block_reduce(partials, plan.block_algorithm);
}

// Thread 0 tells the host that it has stored the totals.
//
// Ordering: the host acquires the sequence number. This release has system scope, so it covers the
// totals, the restored counters and, by cumulativity, all that this thread acquired with its ticket
// or through a barrier. It is the batch's last access to memory, so the host may reuse the
// workspace or the vectors on any stream as soon as it has seen every batch's number.
GN_DEVICE void signal_host(const ReducePlan& plan, Results results) {
  release_to_host(&plan.scratch.slots[results.first].sequence, plan.scratch.sequence);
}

template <typename P>
GN_DEVICE void store_results(const ReducePlan& plan, Results results, const P& totals) {
#pragma unroll
  for (unsigned j = 0; j < P::kBatch; j++)
    if (j < results.count) plan.scratch.slots[results.first + j].total.value = totals.value[j];
  signal_host(plan, results);
}

// Ends a search. All threads call this, each with the least index that it found or GN_NO_INDEX, and
// the host gets the least of all. The workspace keeps its complement, so that zero stands for none.
// The barrier orders every thread's stores before the ticket.
GN_DEVICE void deliver_least_index(const ReducePlan& plan, size_t index) {
  unsigned long long* const complement = &plan.scratch.counters->largest;
  if (index != GN_NO_INDEX) atomicMax(complement, ~0ULL - index);
  __syncthreads();
  if (!finished_last(plan) || threadIdx.x != 0) return;
  plan.scratch.slots[0].total.index = ~*complement;
  *complement = 0;
  signal_host(plan, {0, 1});
}

// The outline of every ordered or atomic reduction: thread, warp, block, grid.
// thread_layer(virtual_block) gives a thread's partials.
template <typename P, typename ThreadLayer>
GN_DEVICE void grid_reduce(const ReducePlan& plan, Results results, ThreadLayer thread_layer) {
#pragma unroll 1
  for (unsigned block = blockIdx.x; block < plan.virtual_blocks; block += gridDim.x) {
    if (block != blockIdx.x) __syncthreads();
    const P partials = block_reduce(thread_layer(block), plan.block_algorithm);
    if (threadIdx.x != 0) continue;
    // A lone partial is the total, which spares short vectors two trips to memory.
    if (plan.virtual_blocks == 1)
      store_results(plan, results, partials);
    else
      store_partials(plan, results, block, partials);
  }

  if (plan.virtual_blocks == 1 || !finished_last(plan)) return;
  const P totals = combine_partials<P>(plan, results);
  if (threadIdx.x == 0) store_results(plan, results, totals);
}

}  // namespace gn
