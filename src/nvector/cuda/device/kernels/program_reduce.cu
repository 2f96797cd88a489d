// A program and the ordered reduction that ends it, as one kernel, with the bits of reduce.cu.
//
// There, a block is a virtual block of ir/tree.h, and each thread is a tree thread, which takes its
// four rows of a tile in turn. Here that would leave most of the card idle on a short vector, and
// make each thread run the program four times. Two facts allow other shapes:
//   - Only the additions of a tree thread's rows are ordered. The rows can be loaded and computed
//     side by side, by different threads.
//   - Stage 3 joins neighbours first. So an aligned run of tree threads whose length is a power of
//     two is a subtree, and can be a block of its own.
//
// Take 10,000 doubles under the default policy. The tree has 5 virtual blocks of 256 tree threads,
// so reduce.cu runs 5 blocks. This kernel splits each into 8 subtrees of 32 tree threads, and gives
// each of their rows a thread. That makes 40 blocks of 128 threads, each of which runs the program
// on one pack. The last block to finish joins the 40 partials pairwise.
#include <algorithm>

#include "nvector/cuda/device/kernels/interpreter.cuh"
#include "nvector/cuda/device/kernels/reduce_slices.cuh"
#include "nvector/cuda/device/kernels/reduce_thread.cuh"
#include "runtime/launcher.cuh"

namespace gn {
namespace {

static_assert(slot_bytes(GN_MAX_SLOTS, 1, GN_WARP) + word_bytes(GN_MAX_PROGRAM_RESULTS) <=
                  GN_SHARED_BYTES,
              "one warp always finds room");

// With a group of threads for each row, this many results are left to each.
constexpr unsigned kLargestBatch = GN_MAX_PROGRAM_RESULTS / GN_TILE_ROWS;

// The partials that a thread of the last block loads together.
constexpr unsigned kPartialsPerLoad = 8;

// How the tree is laid over the blocks. Each virtual block is split into the same number of
// subtrees, and each subtree leaves one partial for each result.
struct Layout {
  unsigned tree_threads;
  PowerOfTwo split;
  unsigned subtrees;
  Slices over_subtree;
  Slices over_partials;  // in the last block
  unsigned slot_reals;   // the words follow the slots
};

// ---- Stages 1 and 2

// The slots of the tree thread that a thread reduces. If each thread has one row, those of the
// other rows belong to the other groups.
template <unsigned Rows>
class RowSlots {
 public:
  GN_DEVICE RowSlots(Slices slices, unsigned slots) {
#pragma unroll
    for (unsigned group = 0; group < GN_TILE_ROWS / Rows; group++)
      of_group_[group] = Slots<Rows>(group * slices.width.value() + slices.tree_thread(), slots);
  }
  GN_DEVICE Pack& operator()(unsigned slot, unsigned row) const {
    return of_group_[row / Rows](slot, row % Rows);
  }

 private:
  Slots<Rows> of_group_[GN_TILE_ROWS / Rows];
};

template <GnReduceOp Op, unsigned Rows, typename Access>
GN_DEVICE GnReal reduce_rows(const ProgramReduction& reduction, unsigned result,
                             RowSlots<Rows> slots, Access access, Place top) {
  Pack items = identity_pack<gn_combiner(Op)>();
#pragma unroll
  for (unsigned r = 0; r < GN_TILE_ROWS; r++) {
    const Pack x = slots(reduction.x[result], r);
    const Pack y = gn_reduce_reads_y(Op) ? slots(reduction.y[result], r) : Pack{};
    const Pack common = gn_reduce_reads_common(Op) ? slots(reduction.common, r) : Pack{};
    accumulate_pack<Op>(items, x, y, common, access, top.of_row(r));
#pragma unroll
    for (size_t i = 0; i < GN_PACK_ITEMS; i++)
      if (gn_writes_output(Op, x.item[i]))
        slots(reduction.z, r).item[i] = gn_output(Op, x.item[i], y.item[i]);
  }
  return join_pairwise<gn_combiner(Op)>(items.item);
}

// Takes one tile's tree thread into a thread's partials. A kernel has code only for the reductions
// that use its combiner.
template <typename P, unsigned Rows, typename Access>
GN_DEVICE void accumulate(P& partials, const ProgramReduction& reduction, Slices slices,
                          RowSlots<Rows> slots, Access access, Place top) {
#pragma unroll
  for (unsigned i = 0; i < P::kBatch; i++) {
    const unsigned result = Rows == 1 ? slices.result(i) : 0;
    if (result >= reduction.results) break;
#define GN_CASE(name, ...)                                                                      \
  if constexpr (gn_combiner(name) == P::kCombiner) {                                            \
    if (reduction.op == (name))                                                                 \
      partials.value[i] = gn_combine(P::kCombiner, partials.value[i],                           \
                                     reduce_rows<name>(reduction, result, slots, access, top)); \
  }
    GN_FOR_EACH_REDUCE_OP(GN_CASE)
#undef GN_CASE
  }
}

// Runs the program on the tree threads of one slice, which begin at `first_tree thread`, in all the
// tiles of a virtual block.
template <typename P, unsigned Rows, typename Prog>
GN_DEVICE P run_pass(const Prog& program, const ProgramReduction& reduction, Extent extent,
                     const Layout& layout, unsigned virtual_block, unsigned virtual_blocks,
                     unsigned first_tree_thread) {
  const Slices slices = layout.over_subtree;
  const Slots<Rows> own_slots(threadIdx.x, program.slots);
  const RowSlots<Rows> row_slots(slices, program.slots);
  const unsigned row_length = layout.tree_threads * unsigned{GN_PACK_ITEMS};
  const size_t tile_length = size_t{GN_TILE_ROWS} * row_length;

  P partials = P::identity();
#pragma unroll 1
  for (size_t start = virtual_block * tile_length; start < extent.length;
       start += virtual_blocks * tile_length) {
    const Place top = {start + size_t{first_tree_thread + slices.tree_thread()} * GN_PACK_ITEMS,
                       row_length, extent.aligned && start + tile_length <= extent.length};
    const Place own = {top.of_row(Rows == 1 ? slices.group() : 0), row_length, top.vectorised};
    run_program(program, own_slots, extent, own, [&] {
      if (Rows == 1) __syncthreads();
      with_access(top.vectorised, extent, [&](auto access) {
        accumulate(partials, reduction, slices, row_slots, access, top);
      });
      if (Rows == 1) __syncthreads();
    });
  }
  return partials;
}

// ---- Stage 4

GN_DEVICE GnReal* partials_of(const ReducePlan& plan, const Layout& layout, unsigned result) {
  const unsigned offset = result * layout.subtrees;
  return static_cast<GnReal*>(plan.scratch.partials) + offset;
}

// What a tree thread of the last block holds.
//
// If the virtual blocks are split, there are no more of them than the tree has threads. Stages 3
// and 4 then amount to joining all the subtrees pairwise, and a tree thread takes consecutive ones.
template <typename P>
GN_DEVICE P join_partials(const ReducePlan& plan, const Layout& layout, unsigned results,
                          unsigned tree_thread) {
  constexpr GnCombiner kCombiner = P::kCombiner;
  GnReal loaded[P::kBatch][kPartialsPerLoad];
  const auto load = [&](unsigned first, unsigned stride) {
#pragma unroll
    for (unsigned i = 0; i < P::kBatch; i++) {
      const unsigned result = layout.over_partials.result(i);
      const unsigned end = result < results ? layout.subtrees : 0;
#pragma unroll
      for (unsigned k = 0; k < kPartialsPerLoad; k++)
        loaded[i][k] = first + k * stride < end
                           ? partials_of(plan, layout, result)[first + k * stride]
                           : gn_identity(kCombiner);
    }
    scheduling_barrier();
  };
  if (layout.split.log2 > 0) {
    load(tree_thread * kPartialsPerLoad, 1);
    return P::from([&](unsigned i) { return join_pairwise<kCombiner>(loaded[i]); });
  }

  P partials = P::identity();
#pragma unroll 1
  for (unsigned first = tree_thread; first < layout.subtrees;
       first += kPartialsPerLoad * layout.tree_threads) {
    load(first, layout.tree_threads);
#pragma unroll
    for (unsigned k = 0; k < kPartialsPerLoad; k++)
      partials.join(P::from([&](unsigned i) { return loaded[i][k]; }));
  }
  return partials;
}

// ---- The kernel

template <GnCombiner Combiner, unsigned Batch, typename Prog, unsigned Rows>
__global__ void __launch_bounds__(GN_LONG_VECTOR_THREADS, Batch == 1 && Rows == 1 ? 4 : 1)
    program_reduce_kernel(const Extent extent, const ReducePlan plan, const Layout layout,
                          const GN_IN_PLACE Prog program) {
  const ProgramReduction& reduction = program.reduction;
  using P = Partials<Combiner, Batch>;
  const Words words = {shared_reals + layout.slot_reals, reduction.results, plan.block_algorithm};
  const auto store_total = [&](GnReal total) {
    plan.scratch.slots[threadIdx.x].total.value = total;
  };
  const bool alone = layout.subtrees == 1;

#pragma unroll 1
  for (unsigned subtree = blockIdx.x; subtree < layout.subtrees; subtree += gridDim.x) {
    const unsigned virtual_block = layout.split.quotient(subtree);
    const unsigned first_tree_thread =
        layout.split.remainder(subtree) * layout.over_subtree.tree_threads;
    reduce_in_slices<P>(
        layout.over_subtree, words,
        [&](unsigned first) {
          return run_pass<P, Rows>(program, reduction, extent, layout, virtual_block,
                                   plan.virtual_blocks, first_tree_thread + first);
        },
        [&](GnReal partial) {
          if (alone)
            store_total(partial);
          else
            partials_of(plan, layout, threadIdx.x)[subtree] = partial;
        });
  }

  if (!alone) {
    if (!finished_last(plan)) return;
    const Slices slices = layout.over_partials;
    reduce_in_slices<P>(
        slices, words,
        [&](unsigned first) {
          return join_partials<P>(plan, layout, reduction.results, first + slices.tree_thread());
        },
        store_total);
  }
  if (threadIdx.x == 0) signal_host(plan, {0, reduction.results});
}

// ---- The launch

template <typename V>
auto kernel_for(const ProgramReduction& reduction) {
  using Prog = typename V::Program;
  if constexpr (V::kRows == 1) {
    // Only sums and maxima come several at a time.
    if (reduction.results > GN_TILE_ROWS)
      return gn_reduce_is_sum(reduction.op)
                 ? program_reduce_kernel<GN_SUM, kLargestBatch, Prog, 1>
                 : program_reduce_kernel<GN_MAXIMUM, kLargestBatch, Prog, 1>;
  }
  switch (gn_combiner(reduction.op)) {
#define GN_CASE(name, ...) \
  case name: return program_reduce_kernel<name, 1, Prog, V::kRows>;
    GN_FOR_EACH_COMBINER(GN_CASE)
#undef GN_CASE
  }
  __builtin_unreachable();
}

// Into how many subtrees of at least `width` tree threads to split each virtual block.
size_t split_for(size_t length, GnReduceShape tree, size_t width, const GnLaunch& launch) {
  const bool is_one_pairwise_tree = launch.block_algorithm == GNOMON_BLOCK_SHUFFLE &&
                                    (tree.threads & (tree.threads - 1)) == 0 &&
                                    tree.virtual_blocks <= tree.threads;
  if (!is_short_vector(length) || !is_one_pairwise_tree) return 1;
  const size_t most = gn_min_size(gn_max_program_partials(tree.virtual_blocks),
                                  size_t{kPartialsPerLoad} * tree.threads);
  size_t split = tree.threads / width;
  while (split * tree.virtual_blocks > most) split /= 2;
  return split;
}

template <typename V>
cudaError_t launch_reduce(const GnWork& work, const GnScratch& scratch, const GnLaunch& launch) {
  typename V::Program program = {};
  encode(work, program);
  const ProgramReduction& reduction = program.reduction;
  const GnReduceShape tree = gn_plain_shape(work.length, &launch);

  // A slice must divide the tree's block, whose size need not be a power of two.
  const size_t groups = GN_TILE_ROWS / V::kRows;
  const size_t width = gn_min_size(
      threads_for(work.length, program.slots, V::kRows, word_bytes(reduction.results)) / groups,
      tree.threads & -tree.threads);
  const size_t threads = width * groups;
  const size_t split = split_for(work.length, tree, width, launch);
  const size_t tree_threads = tree.threads / split;
  const size_t subtrees = gn_min_size(split * tree.virtual_blocks,
                                      gn_divide_up(work.length, tree_threads * GN_PACK_ITEMS));

  size_t last_tree_threads = tree.threads;
  if (launch.block_algorithm == GNOMON_BLOCK_SHUFFLE)
    last_tree_threads =
        split > 1 ? gn_divide_up(subtrees, kPartialsPerLoad) : gn_min_size(subtrees, tree.threads);
  const size_t last_width = reduction.results == 1 ? threads : width;

  const size_t bytes = slot_bytes(program.slots, V::kRows, threads);
  const Layout layout = {tree.threads,
                         PowerOfTwo::of(split),
                         static_cast<unsigned>(subtrees),
                         {static_cast<unsigned>(tree_threads), PowerOfTwo::of(width)},
                         {static_cast<unsigned>(last_tree_threads), PowerOfTwo::of(last_width)},
                         static_cast<unsigned>(bytes / sizeof(GnReal))};
  return launch_kernel(
      kernel_for<V>(reduction), {subtrees, threads, 1, bytes + word_bytes(reduction.results)},
      with_block_size(launch, threads), Extent{work.length, is_aligned(*work.slots)},
      plan_of(launch, tree, scratch), layout, program);
}

}  // namespace
}  // namespace gn

cudaError_t gn_launch_program_reduce(const GnWork* program, const GnScratch* scratch,
                                     const GnLaunch* launch) {
  return gn::with_variant(*program, [&](auto variant) {
    return gn::launch_reduce<decltype(variant)>(*program, *scratch, *launch);
  });
}
