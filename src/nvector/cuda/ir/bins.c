#include "nvector/cuda/ir/bins.h"

__extension__ typedef __int128 Signed;

enum { LOW_BITS = (GN_BINS - 1) * GN_BIN_BITS };

// high * 2^LOW_BITS + low, in units of the last bin, with 0 <= low < 2^LOW_BITS.
typedef struct {
  Signed high;
  GnUint128 low;
} Integer;

static Integer carry(const GnBins* bins, int sign) {
  Integer sum = {0, 0};
  for (uint32_t k = GN_BINS - 1;; k--) {
    sum.high += sign * (Signed)gn_sum_at(bins, gn_top_of(bins), k);
    if (k == 0) return sum;
    const GnUint128 digit = (GnUint128)sum.high & (((GnUint128)1 << GN_BIN_BITS) - 1);
    sum.low |= digit << (GN_BINS - 1 - k) * GN_BIN_BITS;
    sum.high >>= GN_BIN_BITS;
  }
}

GnReal gn_round_bins(const GnBins* bins) {
  const uint32_t flags = gn_flags_of(bins);
  if (flags == GN_HAS_NAN) return (GnReal)NAN;
  if (flags != 0) return (GnReal)(flags == GN_HAS_PLUS_INFINITY ? INFINITY : -INFINITY);

  const int sign = carry(bins, 1).high < 0 ? -1 : 1;
  const Integer sum = carry(bins, sign);

  // If 128 bits are too few, the last 64 lie so far below the rounding that they only break a tie.
  const int dropped = sum.high >> (127 - LOW_BITS) == 0 ? 0 : 64;
  const GnUint128 kept = (GnUint128)sum.high << (LOW_BITS - dropped) | sum.low >> dropped |
                         (dropped > 0 && (uint64_t)sum.low != 0);

  // Only the conversion rounds: a subnormal sum is, like its terms, a multiple of the least value.
  return (GnReal)sign *
         GN_MATH(ldexp)((GnReal)kept, gn_unit_of_bin(gn_top_of(bins)) - LOW_BITS + dropped);
}
