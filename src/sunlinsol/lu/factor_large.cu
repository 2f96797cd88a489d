// Factors blocks that are too large for the kernels of factor.cu, with a thread block for each and
// a thread for each row.
//
// It is right-looking, with panels of a few columns. A thread keeps its row of the panel in
// registers, so the rest of the matrix is read and written once for each panel and not for each
// column. Rows stay where they are until the end: a pivot only exchanges two threads' positions.
//
// Matrices that fit are staged in shared memory, so each value is read from global memory once and
// written once.
#include "runtime/launcher.cuh"
#include "sunlinsol/lu/factor_large.cuh"
#include "sunlinsol/lu/staging.cuh"

namespace gn {
namespace {

// No card has shared memory for a larger matrix.
constexpr unsigned kMaxStagedThreads = 256;

// ---- Choosing a pivot

struct Candidate {
  GnRealBits magnitude;
  unsigned place;  // the position in the upper half, and the row in the lower

  static GN_DEVICE Candidate none() { return {0, ~0U}; }
  GN_DEVICE unsigned position() const { return place >> 16; }
  GN_DEVICE unsigned row() const { return place & 0xffffU; }
  GN_DEVICE void take_if_better(Candidate other) {
    if (other.magnitude > magnitude || (other.magnitude == magnitude && other.place < place))
      *this = other;
  }
};

// Each warp stores its best candidate in shared memory, ahead of the matrix.
__host__ GN_DEVICE size_t candidate_bytes(Teams teams) {
  return teams.size / GN_WARP * sizeof(Candidate);
}

// All threads call this, and each gets the pivot. A barrier must precede the next call.
GN_DEVICE Candidate choose_pivot(Candidate best, const Member& member, Teams teams) {
  auto* const candidates = reinterpret_cast<Candidate*>(shared_reals);
#pragma unroll
  for (unsigned distance = 1; distance < GN_WARP; distance *= 2)
    best.take_if_better({__shfl_down_sync(kWholeWarp, best.magnitude, distance),
                         __shfl_down_sync(kWholeWarp, best.place, distance)});
  if (member.row % GN_WARP == 0) candidates[member.row / GN_WARP] = best;
  __syncthreads();
  best = candidates[0];
#pragma unroll 1
  for (unsigned warp = 1; warp < teams.size / GN_WARP; warp++)
    best.take_if_better(candidates[warp]);
  return best;
}

// ---- One thread's work

template <unsigned Panel>
class RowFactorer {
  // Columns that a thread updates together, so that their chains of additions overlap.
  static constexpr unsigned kColumnsAtOnce = 2;

 public:
  GN_DEVICE RowFactorer(Matrix matrix, const Member& member, Teams teams)
      : a_(matrix), member_(member), teams_(teams), position_(member.row) {}

  GN_DEVICE void factor() {
#pragma unroll 1
    for (first_ = 0;; first_ += Panel) {
      factor_panel();
      if (panel_end() >= member_.rows) break;
      if (is_below(panel_end())) store_panel();
      if (member_.has_row && member_.row >= panel_end()) finish_pivot_rows(member_.row);
      __syncthreads();
      if (is_below(panel_end())) update_rest_of_row();
    }
    move_row_to_position();
  }

  GN_DEVICE unsigned position() const { return position_; }
  GN_DEVICE bool was_singular() const { return was_singular_; }

 private:
  GN_DEVICE unsigned panel_end() const { return first_ + Panel; }
  GN_DEVICE bool has_column(unsigned c) const { return first_ + c < member_.rows; }
  // Whether this row has not been a pivot in the first `steps` steps.
  GN_DEVICE bool is_below(unsigned steps) const { return member_.has_row && position_ >= steps; }

  GN_DEVICE void load_panel(bool wanted) {
#pragma unroll
    for (unsigned c = 0; c < Panel; c++)
      panel_[c] = wanted && has_column(c) ? a_(member_.row, first_ + c) : 0;
  }

  GN_DEVICE void store_panel() const {
#pragma unroll
    for (unsigned c = 0; c < Panel; c++)
      if (has_column(c)) a_(member_.row, first_ + c) = panel_[c];
  }

  GN_DEVICE void factor_panel() {
    load_panel(is_below(first_));
#pragma unroll
    for (unsigned c = 0; c < Panel; c++) {
      if (!has_column(c)) break;
      take_pivot(c);
      __syncthreads();
      if (!is_below(first_ + c + 1)) continue;
      panel_[c] *= a_(pivot_row_[c], first_ + c);
#pragma unroll
      for (unsigned later = c + 1; later < Panel; later++)
        if (has_column(later))
          panel_[later] = gn_eliminate(panel_[later], panel_[c], a_(pivot_row_[c], first_ + later));
    }
  }

  // The pivot's thread stores its row of the panel, so that the other threads can read it.
  GN_DEVICE void take_pivot(unsigned c) {
    const unsigned step = first_ + c;
    const Candidate own = {gn_magnitude(panel_[c]), position_ << 16 | member_.row};
    const Candidate pivot = choose_pivot(is_below(step) ? own : Candidate::none(), member_, teams_);
    pivot_row_[c] = pivot.row();
    if (member_.row == pivot.row()) {
      was_singular_ = gn_is_singular(panel_[c]);
      panel_[c] = gn_reciprocal(panel_[c]);
      store_panel();
      position_ = step;
    } else if (position_ == step) {
      position_ = pivot.position();
    }
  }

  // Computes the entries of U in the panel's pivot rows, for one column to the right of the panel.
  GN_DEVICE void finish_pivot_rows(unsigned column) const {
    GnReal u[Panel];
#pragma unroll
    for (unsigned c = 0; c < Panel; c++) {
      u[c] = a_(pivot_row_[c], column);
#pragma unroll
      for (unsigned earlier = 0; earlier < c; earlier++)
        u[c] = gn_eliminate(u[c], a_(pivot_row_[c], first_ + earlier), u[earlier]);
    }
#pragma unroll
    for (unsigned c = 1; c < Panel; c++) a_(pivot_row_[c], column) = u[c];
  }

  template <unsigned Columns>
  GN_DEVICE void update_columns(unsigned first) const {
    GnReal values[Columns];
#pragma unroll
    for (unsigned j = 0; j < Columns; j++) {
      values[j] = a_(member_.row, first + j);
#pragma unroll
      for (unsigned c = 0; c < Panel; c++)
        values[j] = gn_eliminate(values[j], panel_[c], a_(pivot_row_[c], first + j));
    }
#pragma unroll
    for (unsigned j = 0; j < Columns; j++) a_(member_.row, first + j) = values[j];
  }

  GN_DEVICE void update_rest_of_row() const {
    unsigned column = panel_end();
#pragma unroll 1
    for (; column + kColumnsAtOnce <= member_.rows; column += kColumnsAtOnce)
      update_columns<kColumnsAtOnce>(column);
#pragma unroll 1
    for (; column < member_.rows; column++) update_columns<1>(column);
  }

  // A barrier follows the last write.
  GN_DEVICE void move_row_to_position() {
    const bool moves = member_.has_row && position_ != member_.row;
    if (__syncthreads_or(static_cast<int>(moves)) == 0) return;
#pragma unroll 1
    for (first_ = 0; first_ < member_.rows; first_ += Panel) {
      load_panel(moves);
      __syncthreads();
#pragma unroll
      for (unsigned c = 0; c < Panel; c++)
        if (moves && has_column(c)) a_(position_, first_ + c) = panel_[c];
    }
    __syncthreads();
  }

  Matrix a_;
  Member member_;
  Teams teams_;
  unsigned position_;  // where this thread's row would be if rows were exchanged
  bool was_singular_ = false;
  unsigned first_ = 0;  // the panel's first column
  GnReal panel_[Panel] = {};
  unsigned pivot_row_[Panel] = {};
};

// ---- The kernel

// The largest thread blocks leave registers for only half a panel.
template <bool Staged, unsigned MaxThreads>
__global__ void __launch_bounds__(MaxThreads, Staged ? 3 : 1)
    lu_factor_kernel(const GnFactors factors, const Teams teams, const ReducePlan plan) {
  const GnBlocks& blocks = factors.blocks;
  const Member member(blocks, teams);
  GnReal* const staging = shared_reals + candidate_bytes(teams) / sizeof(GnReal);
  if (Staged) {
    start_staging(blocks, teams, staging);
    wait_for_copies();
    __syncthreads();
  }

  RowFactorer<(MaxThreads > GN_MAX_HEAVY_THREADS ? 4 : 8)> factorer(
      matrix_of<Staged>(blocks, member, staging), member, teams);
  factorer.factor();

  const size_t column = member.block * member.rows + factorer.position();
  if (member.has_row) factors.pivots[column] = static_cast<GnRow>(member.row);
  if (Staged)
    for_each_staged_value(blocks, teams, staging,
                          [](GnReal* global, const GnReal* shared) { *global = *shared; });
  if (plan.scratch.counters != nullptr)
    deliver_least_index(plan, factorer.was_singular() ? column : GN_NO_INDEX);
}

constexpr auto kStagedKernel = lu_factor_kernel<true, kMaxStagedThreads>;

auto kernel_for(Teams teams, bool staged) {
  if (staged) return kStagedKernel;
  return teams.size <= GN_MAX_HEAVY_THREADS ? lu_factor_kernel<false, GN_MAX_HEAVY_THREADS>
                                            : lu_factor_kernel<false, GN_MAX_THREADS>;
}

}  // namespace

cudaError_t launch_large_factor(const GnFactors& factors, const ReducePlan& plan,
                                cudaStream_t stream) {
  const size_t rows = factors.blocks.rows;
  const Teams teams = Teams::of(rows, gn_divide_up(rows, GN_WARP) * GN_WARP, 1);
  const size_t bytes_if_staged = candidate_bytes(teams) + staged_bytes(rows, 1);
  bool staged = false;
  const cudaError_t error = teams.size <= kMaxStagedThreads
                                ? request_shared_memory(kStagedKernel, bytes_if_staged, staged)
                                : cudaSuccess;
  if (error != cudaSuccess) return error;
  const Grid grid = {factors.blocks.count, teams.size, 1,
                     staged ? bytes_if_staged : candidate_bytes(teams)};
  return launch_kernel(kernel_for(teams, staged), grid, gn_unlimited_launch(stream), factors, teams,
                       plan);
}

}  // namespace gn
