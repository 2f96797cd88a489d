// Factors every block in one launch. This file chooses the kernel by the size of a block, and has
// the kernels in which a team of lanes keeps a panel in registers. factor_large.cu has the kernel
// for any size.
//
// Each value is read from global memory once and written once. Only a panel's columns are unrolled,
// so that a few kernels serve every size.
#include "nvector/cuda/device/kernels/reduce_grid.cuh"
#include "runtime/launcher.cuh"
#include "sunlinsol/lu/device_factor.h"
#include "sunlinsol/lu/factor_large.cuh"
#include "sunlinsol/lu/panel.cuh"

namespace gn {
namespace {

// This many threads on a multiprocessor get 128 registers each, which the panels are sized for.
[[maybe_unused]] constexpr int kResidentThreads = 512;

// ---- Blocks that are a single panel

constexpr int kSinglePanelThreads = 2 * GN_WARP;

// The factors are first written to shared memory, with each row at its position. A warp then stores
// all its matrices as one run of consecutive values, which coalesces however small they are.
template <int Lanes, int RowsEach>
__global__ void __launch_bounds__(kSinglePanelThreads, kResidentThreads / kSinglePanelThreads)
    lu_single_panel_kernel(const GnFactors factors, const ReducePlan plan) {
  constexpr int kWidth = Lanes * RowsEach;
  const GnBlocks& blocks = factors.blocks;
  const auto rows = static_cast<int>(blocks.rows);
  const auto size = static_cast<unsigned>(rows * rows);
  const unsigned team = threadIdx.x / Lanes;
  const size_t block = size_t{blockIdx.x} * (blockDim.x / Lanes) + team;

  Panel<Lanes, RowsEach, kWidth> panel(rows, block < blocks.count);
  panel.load(blocks.values + block * size, rows - kWidth);
  panel.factor(rows - kWidth);

  const unsigned own_staging = team * size;
  const size_t origin = block * static_cast<unsigned>(rows);
#pragma unroll
  for (int r = 0; r < RowsEach; r++) {
    if (!panel.has_row(r)) continue;
    (factors.pivots + origin)[panel.position(r)] = static_cast<GnRow>(panel.row(r));
    panel.store_row(r, shared_reals + own_staging + panel.position(r), rows - kWidth);
  }
  __syncwarp();

  const unsigned teams_before = threadIdx.x % GN_WARP / Lanes;  // in this warp
  const size_t first_block = block - teams_before;
  if (first_block < blocks.count) {
    const unsigned count =
        static_cast<unsigned>(gn_min_size(GN_WARP / Lanes, blocks.count - first_block)) * size;
    const GnReal* const staged = shared_reals + (own_staging - teams_before * size);
    GnReal* const target = global_computed_once(blocks.values + first_block * size);
#pragma unroll 4
    for (unsigned at = threadIdx.x % GN_WARP; at < count; at += GN_WARP) target[at] = staged[at];
  }
  if (plan.scratch.counters != nullptr) deliver_least_index(plan, panel.singular_column(origin));
}

// ---- Blocks of several panels

// Left-looking: a panel is loaded, has all the earlier steps replayed on it, and is then factored.
// Finished panels stay in shared memory until the positions of their rows are final. The last panel
// needs no shared memory, so it is a full one, and any short panel comes first.
//
// If a thread block has one warp, each team in it has a matrix. With a warp for each large matrix,
// shared memory would hold too few warps to hide latency, so several warps then share one matrix.
// They take the panels in turn, and replay finished steps on their next panels while they wait.
template <int Lanes, int RowsEach, int Width, int Warps>
class LeftLookingFactorer {
  static_assert(Warps == 1 || Lanes == GN_WARP);
  static constexpr size_t kMaxRows = size_t{Lanes} * RowsEach;

  // A waiting warp replays no more steps than this in a turn, so as not to hold up the barrier.
  static constexpr int kStepsWhileWaiting = 3 * Width;

  // A team's shared memory begins with this, and the finished columns follow.
  struct alignas(16) Record {
    GnRow pivots[kMaxRows];
    // The positions after even and odd turns. One warp writes while others may still be reading.
    int16_t positions[2][Warps > 1 ? kMaxRows : 1];
  };

 public:
  // The teams of a warp start on successive banks, as if their lanes read one run of values.
  static size_t bytes_for_team(size_t rows) {
    constexpr size_t kAllBanks = 128;
    const size_t finished = rows > Width ? (rows - Width) * rows * sizeof(GnReal) : 0;
    return gn_divide_up(sizeof(Record) + finished, kAllBanks) * kAllBanks +
           Lanes * sizeof(GnReal) % kAllBanks;
  }

  GN_DEVICE LeftLookingFactorer(const GnFactors& factors, unsigned team_bytes)
      : rows_(static_cast<int>(factors.blocks.rows)),
        // The shuffle proves to the compiler that branches on the warp's number do not diverge.
        warp_(Warps == 1 ? 0 : from_lane<GN_WARP>(static_cast<int>(threadIdx.x / GN_WARP), 0)),
        origin_(block() * static_cast<unsigned>(rows_)),
        matrix_(factors.blocks.values + origin_ * static_cast<unsigned>(rows_)),
        pivots_(factors.pivots + origin_),
        record_(record_at(team() * team_bytes)),
        panel_(rows_, block() < factors.blocks.count) {}

  GN_DEVICE void factor() {
    int current = (rows_ - 1) % Width + 1 - Width;  // the first column of this turn's panel
    own_ = current + warp_ * Width;
#pragma unroll 1
    for (int turn = 0;; turn++, current += Width) {
      const bool has_turn = Warps == 1 || own_ == current;
      if (Warps == 1 || own_ <= last())
        catch_up(has_turn ? current : min(current, replayed_ + kStepsWhileWaiting));
      if (has_turn) {
        panel_.factor(own_);
        record_panel(turn);
      }
      synchronize();
      if (current == last()) break;
      if (Warps > 1) read_positions(turn);
    }
    // A row is stored where another lane has loaded from, so this too must follow the barrier.
    if (Warps == 1 || own_ == last()) store_last_panel();
    store_finished_panels();
  }

  GN_DEVICE size_t singular_column() const { return panel_.singular_column(origin_); }

 private:
  static GN_DEVICE unsigned team() { return threadIdx.x % GN_WARP / Lanes; }
  static GN_DEVICE size_t block() { return size_t{blockIdx.x} * (GN_WARP / Lanes) + team(); }
  static GN_DEVICE Record* record_at(unsigned offset) {
    return reinterpret_cast<Record*>(reinterpret_cast<char*>(shared_reals) + offset);
  }
  static GN_DEVICE void synchronize() { Warps == 1 ? __syncwarp() : __syncthreads(); }

  // The first column of the last panel.
  GN_DEVICE int last() const { return rows_ - Width; }

  // By original row.
  GN_DEVICE GnReal* finished_column(int column) const {
    const int offset = column * rows_;
    return reinterpret_cast<GnReal*>(record_ + 1) + offset;
  }

  // Brings this warp's panel up to step `end`.
  GN_DEVICE void catch_up(int end) {
    if (Warps == 1 || !is_loaded_) panel_.load(matrix_, own_);
    is_loaded_ = true;
    if (replayed_ >= end) return;
    // Each pivot is read a step ahead, since all of its step depends on it. A team without a
    // matrix reads whatever is there, and uses it only to pick a lane.
    int next_pivot = record_->pivots[replayed_];
#pragma unroll 1
    for (; replayed_ < end; replayed_++) {
      const int pivot = next_pivot;
      next_pivot = record_->pivots[min(replayed_ + 1, end - 1)];
      panel_.replay(replayed_, pivot, finished_column(replayed_));
    }
  }

  // Stores what later panels need from this one, and moves on to this warp's next panel.
  GN_DEVICE void record_panel(int turn) {
#pragma unroll
    for (int r = 0; r < RowsEach; r++) {
      const int position = panel_.position(r);
      if (Warps > 1) record_->positions[turn & 1][panel_.row(r)] = static_cast<int16_t>(position);
      if (!panel_.has_row(r)) continue;
      if (position >= own_ && position < own_ + Width)
        record_->pivots[position] = static_cast<GnRow>(panel_.row(r));
      if (own_ != last()) panel_.store_row(r, finished_column(0) + panel_.row(r), own_);
    }
    if (own_ != last()) own_ += Warps * Width;
    is_loaded_ = false;
    replayed_ = 0;
  }

  GN_DEVICE void read_positions(int turn) {
#pragma unroll
    for (int r = 0; r < RowsEach; r++)
      panel_.set_position(r, record_->positions[turn & 1][panel_.row(r)]);
  }

  GN_DEVICE void store_last_panel() const {
#pragma unroll
    for (int r = 0; r < RowsEach; r++)
      if (panel_.has_row(r))
        panel_.store_row(r, global_computed_once(matrix_ + panel_.position(r)), last());
  }

  // Each lane fetches the rows whose positions are its own, so that the stores coalesce.
  GN_DEVICE void store_finished_panels() const {
    int source[size_t{RowsEach}];
#pragma unroll
    for (int r = 0; r < RowsEach; r++) {
      source[r] = panel_.has_row(r) ? record_->pivots[panel_.row(r)] : 0;
      if (panel_.has_row(r) && warp_ == 0) pivots_[panel_.row(r)] = static_cast<GnRow>(source[r]);
    }
    GnReal* const own_rows = global_computed_once(matrix_ + panel_.row(0));
#pragma unroll 4
    for (int column = warp_; column < last(); column += Warps) {
      const int offset = column * rows_;
#pragma unroll
      for (int r = 0; r < RowsEach; r++) {
        const GnReal value = finished_column(column)[source[r]];
        if (panel_.has_row(r)) (own_rows + offset)[ptrdiff_t{r} * Lanes] = value;
      }
    }
  }

  int rows_, warp_;
  size_t origin_;  // the number of the block's first column in the whole matrix
  GnReal* matrix_;
  GnRow* pivots_;
  Record* record_;
  Panel<Lanes, RowsEach, Width> panel_;
  int own_ = 0;  // the first column of this warp's panel
  bool is_loaded_ = false;
  int replayed_ = 0;  // the steps that have been replayed on that panel
};

template <int Lanes, int RowsEach, int Width, int Warps>
__global__ void __launch_bounds__((Warps * GN_WARP), kResidentThreads / (Warps * GN_WARP))
    lu_left_looking_kernel(const GnFactors factors, const ReducePlan plan,
                           const unsigned team_bytes) {
  LeftLookingFactorer<Lanes, RowsEach, Width, Warps> factorer(factors, team_bytes);
  factorer.factor();
  if (plan.scratch.counters != nullptr) deliver_least_index(plan, factorer.singular_column());
}

// ---- The choice of kernel

struct Setup {
  GnFactors factors;
  ReducePlan plan;
  cudaStream_t stream;
};

// Falls back on the kernel of factor_large.cu if the card has too little shared memory.
template <typename Kernel, typename... Arguments>
cudaError_t launch_if_it_fits(Kernel kernel, const Grid& grid, const Setup& setup,
                              const Arguments&... arguments) {
  bool fits = false;
  const cudaError_t error = request_shared_memory(kernel, grid.shared_bytes, fits);
  if (error != cudaSuccess) return error;
  if (!fits) return launch_large_factor(setup.factors, setup.plan, setup.stream);
  return launch_kernel(kernel, grid, gn_unlimited_launch(setup.stream), setup.factors, setup.plan,
                       arguments...);
}

constexpr int rows_each(int max_rows, int lanes) {
  return max_rows > lanes ? (max_rows + lanes - 1) / lanes : 1;
}

template <int MaxRows, int Lanes>
cudaError_t launch_single_panel(const Setup& setup) {
  const GnBlocks& blocks = setup.factors.blocks;
  const size_t teams = kSinglePanelThreads / Lanes;
  const Grid grid = {gn_divide_up(blocks.count, teams), kSinglePanelThreads, 1,
                     teams * gn_block_size(&blocks) * sizeof(GnReal)};
  return launch_if_it_fits(lu_single_panel_kernel<Lanes, rows_each(MaxRows, Lanes)>, grid, setup);
}

template <int MaxRows, int Lanes, int Width, int Warps>
cudaError_t launch_left_looking(const Setup& setup) {
  constexpr int kRowsEach = rows_each(MaxRows, Lanes);
  const GnBlocks& blocks = setup.factors.blocks;
  const size_t teams = GN_WARP / Lanes;
  const size_t team_bytes =
      LeftLookingFactorer<Lanes, kRowsEach, Width, Warps>::bytes_for_team(blocks.rows);
  const Grid grid = {gn_divide_up(blocks.count, teams), size_t{Warps} * GN_WARP, 1,
                     teams * team_bytes};
  return launch_if_it_fits(lu_left_looking_kernel<Lanes, kRowsEach, Width, Warps>, grid, setup,
                           static_cast<unsigned>(team_bytes));
}

struct Choice {
  size_t max_rows;
  cudaError_t (*launch)(const Setup& setup);
};

template <int MaxRows, int Lanes>
constexpr Choice kSinglePanel = {MaxRows, launch_single_panel<MaxRows, Lanes>};

template <int MaxRows, int Lanes, int Width, int Warps = 1>
constexpr Choice kLeftLooking = {MaxRows, launch_left_looking<MaxRows, Lanes, Width, Warps>};

// The first choice that allows enough rows is used. The arguments are the most rows, the lanes of a
// team, the columns of a panel and the warps that share a matrix.
constexpr Choice kChoices[] = {
    kSinglePanel<GN_LU_ROWS_FOR_2_LANES, 2>,
    kSinglePanel<GN_LU_ROWS_FOR_4_LANES, 4>,
    kLeftLooking<GN_LU_ROWS_FOR_8_LANES, 8, 8>,
    kLeftLooking<GN_LU_ROWS_FOR_16_LANES, 16, 12>,
    kLeftLooking<GN_LU_ROWS_FOR_1_WARP, GN_WARP, 16>,
    kLeftLooking<GN_LU_ROWS_FOR_4_WARPS, GN_WARP, 10, 4>,
};

cudaError_t launch_factor(const Setup& setup) {
  for (const Choice& choice : kChoices)
    if (setup.factors.blocks.rows <= choice.max_rows) return choice.launch(setup);
  return launch_large_factor(setup.factors, setup.plan, setup.stream);
}

}  // namespace
}  // namespace gn

cudaError_t gn_launch_factor(const void* factors, const GnScratch* scratch,
                             const GnLaunch* launch) {
  gn::Setup setup = {*static_cast<const GnFactors*>(factors), {}, launch->stream};
  if (scratch != nullptr) setup.plan.scratch = *scratch;
  return gn::launch_factor(setup);
}
