// How the LU kernels with a thread for each row reach their matrices. A team of threads works on
// each matrix, and a thread block has one team or several.
//
// Small matrices are staged: the thread block copies all of its matrices into shared memory as one
// run of consecutive values, which coalesces whatever their size.
#pragma once

#include "runtime/intrinsics.cuh"
#include "sunlinsol/lu/formulas.h"

namespace gn {

struct Matrix {
  GnReal* values;
  unsigned pitch;  // from one column to the next

  GN_DEVICE GnReal& operator()(unsigned row, unsigned column) const {
    const unsigned offset = column * pitch + row;
    return values[offset];
  }
};

struct Teams {
  unsigned size;                // threads, at least as many as rows
  unsigned per_block;           // teams
  uint64_t reciprocal_of_rows;  // in units of 2^-32, rounded up

  static Teams of(size_t rows, size_t size, size_t per_block) {
    return {static_cast<unsigned>(size), static_cast<unsigned>(per_block),
            (uint64_t{1} << 32) / rows + 1};
  }
};

// An odd pitch in shared memory spreads the entries of a row over the banks.
GN_TRAIT unsigned staged_pitch(size_t rows) { return static_cast<unsigned>(rows) | 1U; }

GN_TRAIT size_t staged_bytes(size_t rows, size_t matrices) {
  return matrices * rows * staged_pitch(rows) * sizeof(GnReal);
}

// A thread's team, row and matrix. Threads without a row still take part in every barrier.
struct Member {
  unsigned team, row, rows;
  size_t block;  // of the block-diagonal matrix
  bool has_row;

  GN_DEVICE Member(const GnBlocks& blocks, Teams teams)
      : team(threadIdx.x / teams.size),
        row(threadIdx.x % teams.size),
        rows(static_cast<unsigned>(blocks.rows)),
        block(size_t{blockIdx.x} * teams.per_block + team),
        has_row(row < rows && team < teams.per_block && block < blocks.count) {}
};

template <bool Staged>
GN_DEVICE Matrix matrix_of(const GnBlocks& blocks, const Member& member, GnReal* staging) {
  if (!Staged) return {gn_block_at(&blocks, member.block), member.rows};
  const unsigned pitch = staged_pitch(member.rows);
  const unsigned offset = member.team * member.rows * pitch;
  return {staging + offset, pitch};
}

// Calls move(global, shared) for this thread's share of the values of its thread block's matrices.
template <typename Move>
GN_DEVICE void for_each_staged_value(const GnBlocks& blocks, Teams teams, GnReal* staging,
                                     Move move) {
  const size_t first = size_t{blockIdx.x} * teams.per_block;
  const auto count = static_cast<unsigned>(gn_min_size(teams.per_block, blocks.count - first) *
                                           gn_block_size(&blocks));
  const unsigned padding = staged_pitch(blocks.rows) - static_cast<unsigned>(blocks.rows);
  GnReal* const values = gn_block_at(&blocks, first);
#pragma unroll 4
  for (unsigned at = threadIdx.x; at < count; at += blockDim.x) {
    const auto column = static_cast<unsigned>(at * teams.reciprocal_of_rows >> 32);
    move(values + at, staging + (at + column * padding));
  }
}

// wait_for_copies and a barrier must follow.
GN_DEVICE void start_staging(const GnBlocks& blocks, Teams teams, GnReal* staging) {
  for_each_staged_value(blocks, teams, staging, [](const GnReal* global, GnReal* shared) {
    start_copy_to_shared(global, shared);
  });
}

}  // namespace gn
