// The fused kernels choose their shape from the length, the number of arrays and the policy. Every
// shape gives the eager bits.
#include "common/tuning.h"
#include "support/fused_case.h"

enum { SMALLEST = 2, ODD_SIZES = 3, LARGEST = 4, FIVE_WARPS = 6, COMMUTATIVE = 7 };  // policies

// With these, a pass over a short vector is 32, 16 and 8 columns wide.
static const size_t vector_counts[] = {3, 30, 64};

TEST(every_width_of_a_pass_keeps_the_bits_under_every_policy) {
  for (size_t policy = 0; policy < POLICIES; policy++) {
    for (size_t v = 0; v < COUNT_OF(vector_counts); v++) {
      FusedCase c = {policy, 2 * TILE + 77, vector_counts[v], .last = WRMS_NORM};
      check_fused(c);
      c.last = DOT_PROD_MULTI;
      for (c.count = 3; c.count <= 12; c.count *= 4) check_fused(c);
    }
  }
}

TEST(every_reduction_keeps_its_bits_on_tails_and_unaligned_arrays) {
  const size_t lengths[] = {1, 63, TILE / 4 + 1, TILE + TILE / 2 + 3};
  for (Operation last = DOT_PROD; last < FIRST_FUSED; last++) {
    for (size_t n = 0; n < COUNT_OF(lengths); n++) {
      FusedCase c = {0, lengths[n], 4, .last = last, .aliasing = n % 2 == 0 ? APART : AT_RANDOM};
      check_fused(c);
      c.unaligned = true;
      c.sums = n % 2 == 0 ? GNOMON_SUMS_ORDERED : GNOMON_SUMS_BINNED;
      check_fused(c);
    }
  }
}

TEST(a_test_may_overwrite_its_input) {
  for (size_t v = 0; v < COUNT_OF(vector_counts); v++) {
    check_fused((FusedCase){0, TILE + 9, vector_counts[v], .last = INV_TEST, .aliasing = Z_IS_X});
    check_fused(
        (FusedCase){0, TILE + 9, vector_counts[v], .last = CONSTR_MASK, .aliasing = Z_IS_Y});
  }
}

TEST(binned_sums_keep_their_bits_with_any_number_of_arrays) {
  for (size_t v = 0; v < COUNT_OF(vector_counts); v++)
    for (size_t count = 1; count <= 4; count++)
      check_fused((FusedCase){count, 3 * TILE + 1, vector_counts[v], .last = WRMS_NORM_MASK_ARRAY,
                              .count = count, .sums = GNOMON_SUMS_BINNED});
}

// There are too many virtual blocks to split each as far as it would go, and the last block needs
// several passes over the partials.
TEST(the_longest_short_vectors_keep_their_bits) {
  check_fused((FusedCase){0, GN_SHORT_VECTOR, 3, .last = DOT_PROD});
  check_fused((FusedCase){0, 70 * TILE + 5, 3, .last = DOT_PROD_MULTI, .count = 5});
  check_fused((FusedCase){LARGEST, 70 * TILE + 5, 64, .last = MIN});
}

TEST(more_virtual_blocks_than_threads_keep_their_bits) {
  check_fused((FusedCase){SMALLEST, 40 * TILE + 1, 3, .last = DOT_PROD_MULTI, .count = 2});
  check_fused((FusedCase){ODD_SIZES, 40 * TILE + 1, 3, .last = L1_NORM});
}

TEST(long_vectors_keep_their_bits_with_few_arrays_and_with_many) {
  const size_t length = GN_SHORT_VECTOR + TILE / 2 + 1;
  const size_t some_policies[] = {0, ODD_SIZES, LARGEST, FIVE_WARPS, COMMUTATIVE};
  for (size_t p = 0; p < COUNT_OF(some_policies); p++)
    check_fused((FusedCase){some_policies[p], length, 2, .last = DOT_PROD});
  check_fused((FusedCase){0, length, 3, .last = INV_TEST, .unaligned = true});
  check_fused((FusedCase){ODD_SIZES, length, 3, .last = DIV, .unaligned = true});
  check_fused((FusedCase){0, length, GN_FEW_SLOTS + 1, .last = DOT_PROD_MULTI, .count = 2});
}
