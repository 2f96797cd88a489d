// Solves with every block's factors in one launch, which reads each value once.
//
// A thread keeps its row's element of the solution in a register. In each step one thread shows its
// element to the team through shared memory, and those that still need it eliminate it.
#include "runtime/launcher.cuh"
#include "sunlinsol/staging.cuh"

namespace gn {
namespace {

// A thread loads its entries of this many columns before it uses the first, to keep memory busy.
constexpr unsigned kColumnsAhead = 8;

// Teams are packed into thread blocks of about this many threads.
constexpr unsigned kThreads = 128;

// Up to this size a column is too short to be read efficiently, so the matrices are staged.
constexpr unsigned kMaxStagedRows = 32;

// Goes through the columns of L, or with `Backward` through those of U from the last.
template <bool Backward>
GN_DEVICE GnReal substitute(GnReal value, Matrix factors, const Member& member, GnReal* known) {
  const auto column_of = [&](unsigned step) { return Backward ? member.rows - 1 - step : step; };
  const unsigned own_step = member.has_row ? column_of(member.row) : ~0U;
  const unsigned steps = Backward ? member.rows : member.rows - 1;
  // The steps that concern this row. Only U has a diagonal.
  const unsigned own_steps = member.has_row ? own_step + (Backward ? 1U : 0U) : 0U;
#pragma unroll 1
  for (unsigned first = 0; first < steps; first += kColumnsAhead) {
    GnReal entries[kColumnsAhead];
#pragma unroll
    for (unsigned k = 0; k < kColumnsAhead; k++)
      entries[k] = first + k < own_steps ? factors(member.row, column_of(first + k)) : 0;
#pragma unroll
    for (unsigned k = 0; k < kColumnsAhead; k++) {
      const unsigned step = first + k;
      if (step >= steps) break;
      if (step == own_step) {
        if (Backward) value *= entries[k];
        known[member.row] = value;
      }
      __syncthreads();
      if (member.has_row && step < own_step)
        value = gn_eliminate(value, entries[k], known[column_of(step)]);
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
        solve
            .b[gn_element(segment, solve.factors.sources[member.block * member.rows + member.row])];
  if (Staged) {
    wait_for_copies();
    __syncthreads();
  }

  const Matrix factors = matrix_of<Staged>(blocks, member, staging);
  value = substitute<false>(value, factors, member, known);
  value = substitute<true>(value, factors, member, known);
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
