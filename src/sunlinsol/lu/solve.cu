// Solves with every block's factors in one launch, which reads each value once.
//
// A thread keeps its row's element of the solution in a register. In each step one thread stores
// its finished element in shared memory, and the threads whose elements are unfinished subtract
// their multiple of it.
#include "runtime/launcher.cuh"
#include "sunlinsol/lu/staging.cuh"

namespace gn {
namespace {

// A thread loads its entries of this many columns before it uses the first, to keep memory busy.
constexpr unsigned kColumnsAhead = 8;

// Teams are packed into thread blocks of about this many threads.
constexpr unsigned kThreads = 128;

// Up to this size a column is too short to be read efficiently, so the matrices are staged.
constexpr unsigned kMaxStagedRows = 32;

// A sweep goes through the columns of L, or with `Backward` through those of U from the last.
template <bool Backward>
GN_DEVICE unsigned column_of(unsigned step, const Member& member) {
  return Backward ? member.rows - 1 - step : step;
}

// `entry` is the value in this thread's row and the step's column. The diagonal belongs to U.
template <bool Backward>
GN_DEVICE GnReal take_step(unsigned step, GnReal value, GnReal entry, const Member& member,
                           GnReal* known) {
  const unsigned own_step = column_of<Backward>(member.row, member);
  if (member.has_row && step == own_step) {
    if (Backward) value *= entry;
    known[member.row] = value;
  }
  __syncthreads();
  if (!member.has_row || step >= own_step) return value;
  return gn_eliminate(value, entry, known[column_of<Backward>(step, member)]);
}

template <bool Backward>
GN_DEVICE GnReal sweep(GnReal value, Matrix factors, const Member& member, GnReal* known) {
  const unsigned diagonal = Backward ? 1 : 0;
  const unsigned steps = member.rows - 1 + diagonal;
  const unsigned own_entries =
      member.has_row ? column_of<Backward>(member.row, member) + diagonal : 0;
#pragma unroll 1
  for (unsigned first = 0; first < steps; first += kColumnsAhead) {
    GnReal entries[kColumnsAhead];
#pragma unroll
    for (unsigned k = 0; k < kColumnsAhead; k++)
      entries[k] =
          first + k < own_entries ? factors(member.row, column_of<Backward>(first + k, member)) : 0;
#pragma unroll
    for (unsigned k = 0; k < kColumnsAhead; k++) {
      if (first + k >= steps) break;
      value = take_step<Backward>(first + k, value, entries[k], member, known);
    }
  }
  return value;
}

// x may be b: a team reads all of its elements before the first barrier, and writes after the last.
template <bool Staged>
__global__ void __launch_bounds__(Staged ? kThreads : GN_MAX_THREADS)
    lu_solve_kernel(const GnSolve solve, const Teams teams) {
  const GnBlocks& blocks = solve.factors.blocks;
  const Member member(blocks, teams);
  GnReal* const known = shared_reals + (threadIdx.x - member.row);
  GnReal* const staging = shared_reals + blockDim.x;
  if (Staged) start_staging(blocks, teams, staging);

  const GnSegment segment = gn_segment(&blocks, member.block, member.rows);
  GnReal value = 0;
  if (member.has_row)
    value =
        solve.b[gn_element(segment, solve.factors.pivots[member.block * member.rows + member.row])];
  if (Staged) {
    wait_for_copies();
    __syncthreads();
  }

  const Matrix factors = matrix_of<Staged>(blocks, member, staging);
  value = sweep<false>(value, factors, member, known);
  value = sweep<true>(value, factors, member, known);
  if (member.has_row) solve.x[gn_element(segment, member.row)] = value;
}

cudaError_t launch_solve(const GnSolve& solve, cudaStream_t stream) {
  const size_t rows = solve.factors.blocks.rows;
  const Teams teams = Teams::of(rows, rows, rows < kThreads ? kThreads / rows : 1);
  const size_t threads = gn_divide_up(rows * teams.per_block, GN_WARP) * GN_WARP;
  const bool staged = rows <= kMaxStagedRows;
  const Grid grid = {gn_divide_up(solve.factors.blocks.count, teams.per_block), threads, 1,
                     threads * sizeof(GnReal) + (staged ? staged_bytes(rows, teams.per_block) : 0)};
  return launch_kernel(staged ? lu_solve_kernel<true> : lu_solve_kernel<false>, grid,
                       gn_unlimited_launch(stream), solve, teams);
}

}  // namespace
}  // namespace gn

GnStatus gn_cuda_solve(const GnSolve* solve, cudaStream_t stream) {
  return gn_launch_status(gn::launch_solve(*solve, stream));
}
