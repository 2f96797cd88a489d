// A few columns of a matrix, in the registers of a team of lanes within one warp.
//
// Lane l owns rows l, l + Lanes, l + 2 Lanes and so on. A step needs no barrier, because the
// pivot's row reaches the team by shuffles. Shuffle throughput is the first limit that a
// multiprocessor reaches, so each shuffle serves several rows of every team in the warp.
//
// Rows are never exchanged. Each has a position instead, which is where the exchanges so far would
// have put it. All 32 lanes must call every method that takes or replays a step.
#pragma once

#include "runtime/intrinsics.cuh"
#include "sunlinsol/lu/formulas.h"

namespace gn {

template <int Lanes, int RowsEach, int Width>
class Panel {
  static constexpr int kNoRow = -1;  // a position before every step, so that no step uses the row
  static constexpr int kNoStep = -1;

  template <typename T>
  using PerRow = T[size_t{RowsEach}];

 public:
  // A team beyond the last matrix has no rows.
  GN_DEVICE Panel(int rows, bool has_matrix) : rows_(rows) {
#pragma unroll
    for (int r = 0; r < RowsEach; r++) position_[r] = has_matrix && row(r) < rows ? row(r) : kNoRow;
  }

  // Here r numbers this lane's own rows, from 0.
  static GN_DEVICE int row(int r) { return r * Lanes + static_cast<int>(threadIdx.x % Lanes); }
  GN_DEVICE bool has_row(int r) const { return position_[r] >= 0; }
  GN_DEVICE int position(int r) const { return position_[r]; }
  GN_DEVICE void set_position(int r, int position) { position_[r] = position; }

  // In these three, `first` is the panel's first column. If it is negative, the columns before 0
  // are left out. A panel of fewer than Width columns is placed that way, so that it skips the
  // first steps, which have the most to update.
  GN_DEVICE void load(const GnReal* matrix, int first) {
    const GnReal* const own = global_computed_once(matrix + row(0));
#pragma unroll
    for (int c = 0; c < Width; c++) {
#pragma unroll
      for (int r = 0; r < RowsEach; r++)
        if (has_row(r) && first + c >= 0) values_[r][c] = column_of(own, first + c)[r * Lanes];
    }
  }

  // `target` is the place for row r's entry in column 0.
  GN_DEVICE void store_row(int r, GnReal* target, int first) const {
#pragma unroll
    for (int c = 0; c < Width; c++)
      if (first + c >= 0) *column_of(target, first + c) = values_[r][c];
  }

  // Takes the elimination steps of the panel's own columns. All earlier steps must have been
  // replayed on it.
  GN_DEVICE void factor(int first) {
#pragma unroll
    for (int c = 0; c < Width; c++)
      if (first + c >= 0) take_step(c, first + c);
  }

  // Applies a step of an earlier panel. `multipliers` is its column of L, by original row.
  GN_DEVICE void replay(int step, int pivot_row, const GnReal* multipliers) {
    PerRow<GnReal> factors;
#pragma unroll
    for (int r = 0; r < RowsEach; r++) factors[r] = is_below(r, step) ? multipliers[row(r)] : 0;

    if constexpr (Lanes < GN_WARP) {
#pragma unroll
      for (int c = 0; c < Width; c++) eliminate(c, step, factors, entry(pivot_row, c));
    } else {
      // A warp with one team can pick the pivot's registers by one branch, and not by a selection
      // in each column. A vote proves to the compiler that the branch does not diverge.
      PerRow<bool> holds_pivot;
#pragma unroll
      for (int r = 0; r < RowsEach; r++) holds_pivot[r] = in_any_lane(pivot_row / Lanes == r);
#pragma unroll
      for (int r = 0; r < RowsEach; r++) {
        if (!holds_pivot[r]) continue;
#pragma unroll
        for (int c = 0; c < Width; c++)
          eliminate(c, step, factors, from_lane<Lanes>(values_[r][c], pivot_row));
      }
    }
  }

  // The column whose pivot was singular, counted from `origin`, or GN_NO_INDEX. There is at most
  // one, since every pivot after it is NaN.
  GN_DEVICE size_t singular_column(size_t origin) const {
    if (singular_step_ == kNoStep || !has_row(0)) return GN_NO_INDEX;
    return origin + static_cast<size_t>(singular_step_);
  }

 private:
  struct Pivot {
    int position, row;
  };

  template <typename T>
  GN_DEVICE T* column_of(T* matrix, int column) const {
    const int offset = column * rows_;
    return matrix + offset;
  }

  GN_DEVICE bool is_below(int r, int step) const { return position_[r] > step; }

  // Gives the whole team one entry of any of its rows.
  GN_DEVICE GnReal entry(int of_row, int c) const {
    GnReal offered = values_[0][c];
#pragma unroll
    for (int r = 1; r < RowsEach; r++)
      if (of_row >= r * Lanes) offered = values_[r][c];
    return from_lane<Lanes>(offered, of_row);
  }

  // Keeps only the team's candidates that have the largest key, and returns that key.
  template <typename Key>
  static GN_DEVICE unsigned keep_largest(PerRow<bool>& is_candidate, Key key) {
    unsigned largest = 0;
#pragma unroll
    for (int r = 0; r < RowsEach; r++) largest = max(largest, is_candidate[r] ? key(r) : 0);
    largest = max_of_lanes<Lanes>(largest);
#pragma unroll
    for (int r = 0; r < RowsEach; r++) is_candidate[r] = is_candidate[r] && key(r) == largest;
    return largest;
  }

  // A warp's maximum works on 32-bit values. So this compares the magnitudes in 32-bit parts, the
  // highest first, and then takes the first position among those that are left.
  GN_DEVICE Pivot choose_pivot(int c, int step) const {
    PerRow<bool> is_candidate;
#pragma unroll
    for (int r = 0; r < RowsEach; r++) is_candidate[r] = position_[r] >= step;
#pragma unroll
    for (int shift = 8 * sizeof(GnReal) - 32; shift >= 0; shift -= 32)
      keep_largest(is_candidate, [&](int r) {
        return static_cast<unsigned>(gn_magnitude(values_[r][c]) >> shift);
      });
    const unsigned place = ~keep_largest(
        is_candidate, [&](int r) { return ~static_cast<unsigned>(position_[r] * 256 + row(r)); });
    return {static_cast<int>(place / 256), static_cast<int>(place % 256)};
  }
  static_assert(Lanes * RowsEach <= 256, "choose_pivot has a byte for the row");

  // gn_eliminate, in column c of the rows below the step's pivot.
  GN_DEVICE void eliminate(int c, int step, const PerRow<GnReal>& factors, GnReal known) {
#pragma unroll
    for (int r = 0; r < RowsEach; r++)
      add_product_if(is_below(r, step), values_[r][c], -factors[r], known);
  }

  GN_DEVICE void take_step(int c, int step) {
    const Pivot pivot = choose_pivot(c, step);
    const GnReal value = entry(pivot.row, c);
    const GnReal reciprocal = gn_reciprocal(value);
    if (gn_is_singular(value)) singular_step_ = step;

    PerRow<GnReal> factors;
#pragma unroll
    for (int r = 0; r < RowsEach; r++) {
      if (position_[r] == step) position_[r] = pivot.position;
      if (row(r) == pivot.row) {
        position_[r] = step;
        values_[r][c] = reciprocal;
      }
      multiply_if(is_below(r, step), values_[r][c], reciprocal);
      factors[r] = values_[r][c];
    }
    // From sm_100 on, nvcc unrolls a loop that starts at c + 1 only in part, and the panel then
    // goes to local memory.
#pragma unroll
    for (int later = 0; later < Width; later++)
      if (later > c) eliminate(later, step, factors, entry(pivot.row, later));
  }

  int rows_;
  PerRow<int> position_ = {};
  int singular_step_ = kNoStep;
  PerRow<GnReal[size_t{Width}]> values_ = {};
};

}  // namespace gn
