// Binned sums, after Demmel and Nguyen, "Parallel Reproducible Summation" (2015). Changing a number
// here changes results.
//
// The range of a double is cut into bins of 40 bits, at fixed places. A term is split into a slice
// for each bin, rounding to nearest from the top down, so its slices depend on nothing but itself.
// A sum keeps three bins, from the highest that any term reaches, and each adds its slices exactly,
// as integers. No carry passes between bins, so dropping the lowest bin when a larger term arrives
// leaves the same state as if that term had come first. The result is therefore bitwise independent
// of the order and grouping of the terms.
#pragma once

#include <stdint.h>
#include <string.h>

#include "nvector/cuda/ir/reduce_formulas.h"

__extension__ typedef unsigned __int128 GnUint128;

enum {
  GN_BINS = 3,
  GN_BIN_BITS = 40,
  // The exponent of the unit of the lowest possible top bin. The unit two bins below that is the
  // smallest subnormal.
  GN_LEAST_TOP_UNIT = -994,
  GN_NOT_FINITE = 2047,  // as a biased exponent
  GN_HAS_PLUS_INFINITY = 1,
  GN_HAS_MINUS_INFINITY = 2,
  GN_HAS_NAN = GN_HAS_PLUS_INFINITY | GN_HAS_MINUS_INFINITY,  // as their sum is
  GN_BINS_WORDS = 1 + 2 * GN_BINS
};

// One thread's running sum: an integer in two's complement for each bin, the top bin first. A
// zeroed accumulator is empty, and it can take 2^23 terms before it overflows. If a flag is set, a
// term was not finite and the sums are meaningless.
typedef struct {
  uint32_t top, flags;
  uint64_t sum[GN_BINS];
} GnBinAccumulator;

// A binned sum of any number of terms, laid out as 64-bit words so that threads can shuffle it: one
// word for the top bin and the flags, and then 128 bits for each bin's sum.
typedef struct {
  uint64_t value[GN_BINS_WORDS];
} GnBins;

GN_INLINE uint64_t gn_bits_of(double x) {
  uint64_t bits = 0;
  memcpy(&bits, &x, sizeof bits);
  return bits;
}

GN_INLINE double gn_power_of_two(int exponent) {
  const uint64_t bits = (uint64_t)(exponent + 1023) << 52;
  double x = 0;
  memcpy(&x, &bits, sizeof x);
  return x;
}

GN_INLINE int gn_unit_of_bin(uint32_t top) { return GN_LEAST_TOP_UNIT + GN_BIN_BITS * (int)top; }

// The top bin that a term with this biased exponent needs. It is the lowest one for which the term
// rounds to zero in the bin above.
GN_INLINE uint32_t gn_top_bin(uint32_t exponent) {
  const uint32_t offset = 1022 + GN_LEAST_TOP_UNIT;
  return exponent < offset ? 0 : (exponent - offset) / GN_BIN_BITS;
}

// ---- Bin accumulators

// What an element adds to a sum, rounded once.
GN_INLINE double gn_term(GnReduceOp op, GnReal x, GnReal y, GnReal common) {
  return (double)gn_accumulate(op, 0, x, y, common);
}

// Takes the nearest multiple of `unit` out of *rest, and returns it in units. Adding a number whose
// last bit is worth a unit does the rounding, and leaves the answer in the low bits.
GN_INLINE uint64_t gn_slice(double* rest, double unit) {
  const double shift = 0x1.8p52 * unit;
  const double shifted = *rest + shift;
  *rest -= shifted - shift;
  return gn_bits_of(shifted) - gn_bits_of(shift);
}

GN_INLINE void gn_accumulate_terms(GnBinAccumulator* accumulator, const double* terms,
                                   size_t count) {
  uint32_t highest = 0;
  for (size_t i = 0; i < count; i++) {
    const uint32_t magnitude = (uint32_t)(gn_bits_of(terms[i]) >> 32) & INT32_MAX;
    highest = magnitude > highest ? magnitude : highest;
  }
  highest >>= 20;
  if (highest == GN_NOT_FINITE) {
    for (size_t i = 0; i < count; i++) {
      if (!(terms[i] < (double)INFINITY)) accumulator->flags |= GN_HAS_PLUS_INFINITY;
      if (!(terms[i] > -(double)INFINITY)) accumulator->flags |= GN_HAS_MINUS_INFINITY;
    }
  }

  uint64_t high = accumulator->sum[0];
  uint64_t middle = accumulator->sum[1];
  uint64_t low = accumulator->sum[2];
  const uint32_t top = gn_top_bin(highest);
  if (top > accumulator->top) {
    low = top - accumulator->top == 1 ? middle : top - accumulator->top == 2 ? high : 0;
    middle = top - accumulator->top == 1 ? high : 0;
    high = 0;
    accumulator->top = top;
  }

  // In the top bin's units nothing can overflow, and what underflows is far below the last bin.
  const double scale = gn_power_of_two(-gn_unit_of_bin(accumulator->top));
  for (size_t i = 0; i < count; i++) {
    double rest = terms[i] * scale;
    high += gn_slice(&rest, 1);
    middle += gn_slice(&rest, gn_power_of_two(-GN_BIN_BITS));
    low += gn_slice(&rest, gn_power_of_two(-2 * GN_BIN_BITS));
  }
  accumulator->sum[0] = high;
  accumulator->sum[1] = middle;
  accumulator->sum[2] = low;
}

// ---- Bins

GN_INLINE uint32_t gn_top_of(const GnBins* bins) { return (uint32_t)bins->value[0]; }
GN_INLINE uint32_t gn_flags_of(const GnBins* bins) { return (uint32_t)(bins->value[0] >> 32); }

GN_INLINE void gn_set_head(GnBins* bins, uint32_t top, uint32_t flags) {
  bins->value[0] = (uint64_t)flags << 32 | top;
}

GN_INLINE void gn_set_sum(GnBins* bins, uint32_t k, GnUint128 sum) {
  bins->value[1 + 2 * k] = (uint64_t)sum;
  bins->value[2 + 2 * k] = (uint64_t)(sum >> 64);
}

// The sum of bin `top - k`, or 0 if `bins` does not hold that bin. A loop selects it, because an
// index known only at run time would move a kernel's bins from registers to local memory.
GN_INLINE GnUint128 gn_sum_at(const GnBins* bins, uint32_t top, uint32_t k) {
  GnUint128 sum = 0;
  for (uint32_t own = 0; own < GN_BINS; own++)
    if (own + (top - gn_top_of(bins)) == k)
      sum = (GnUint128)bins->value[2 + 2 * own] << 64 | bins->value[1 + 2 * own];
  return sum;
}

GN_INLINE GnBins gn_bins_of(const GnBinAccumulator* accumulator) {
  GnBins bins;
  gn_set_head(&bins, accumulator->top, accumulator->flags);
  for (uint32_t k = 0; k < GN_BINS; k++)
    gn_set_sum(&bins, k, (GnUint128)(int64_t)accumulator->sum[k]);
  return bins;
}

GN_INLINE GnBins gn_merge_bins(const GnBins* a, const GnBins* b) {
  GnBins merged;
  const uint32_t top = gn_top_of(a) > gn_top_of(b) ? gn_top_of(a) : gn_top_of(b);
  gn_set_head(&merged, top, gn_flags_of(a) | gn_flags_of(b));
  for (uint32_t k = 0; k < GN_BINS; k++)
    gn_set_sum(&merged, k, gn_sum_at(a, top, k) + gn_sum_at(b, top, k));
  return merged;
}

GN_BEGIN_C

// The value of the three bins, rounded once.
GnReal gn_round_bins(const GnBins* bins);

GN_END_C
