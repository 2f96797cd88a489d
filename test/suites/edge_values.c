// Single values that random data would seldom hold, with answers known exactly.
#include <math.h>

#include "support/pool.h"
#include "support/vectors.h"

enum { LENGTH = 2 * TILE + 1 };

// The ends of a pack, a warp, a row, a tile and the vector.
static const size_t places[] = {0, 1, 63, 64, TILE / 4, TILE - 1, TILE, LENGTH - 2, LENGTH - 1};

static void for_each_place_and_algorithm(void (*check)(N_Vector x, N_Vector ones, N_Vector z,
                                                       size_t place)) {
  const size_t algorithms[] = {0, 5, 7, 9};
  for (size_t a = 0; a < COUNT_OF(algorithms); a++) {
    Pool* pool = new_pool(3, LENGTH, OWNED, &policies[algorithms[a]]);
    N_Vector* v = pool->vectors;
    for (size_t p = 0; p < COUNT_OF(places); p++) {
      describe_case("policy \"%s\", place %zu", pool->policy->name, places[p]);
      check(fill_ramp(v[0], 1, 0), fill_ramp(v[1], 1, 0), fill_ramp(v[2], 5, 0), places[p]);
    }
    free_pool(pool);
  }
}

static void check_outlier(N_Vector x, N_Vector ones, N_Vector z, size_t place) {
  CHECK(N_VConstrMask(ones, x, z));
  CHECK_RAMP(z, 0, 0);
  set_element(x, place, -3);
  CHECK_EQ(N_VMin(x), -3);
  CHECK_EQ(N_VMaxNorm(x), 3);
  CHECK_EQ(N_VMinQuotient(x, ones), -3);
  CHECK(!N_VConstrMask(ones, x, z));
  CHECK_EQ(N_VL1Norm(z), 1);
  CHECK_EQ(N_VDotProd(x, z), -3);
}

TEST(one_outlier_is_found_anywhere) { for_each_place_and_algorithm(check_outlier); }

static void check_zero(N_Vector x, N_Vector ones, N_Vector z, size_t place) {
  set_element(x, place, 0);
  CHECK(!N_VInvTest(x, z));
  CHECK_EQ(N_VMaxNorm(z), 5);
  CHECK_EQ(N_VL1Norm(z), LENGTH + 4);
  CHECK(N_VInvTest(ones, z));
  CHECK_RAMP(z, 1, 0);
}

TEST(inv_test_leaves_z_alone_at_a_zero) { for_each_place_and_algorithm(check_zero); }

static void check_nan(N_Vector x, N_Vector ones, N_Vector mask, size_t place) {
  set_element(x, place, (Real)NAN);
  CHECK_NAN(N_VMaxNorm(x));
  CHECK_NAN(N_VMin(x));
  CHECK_NAN(N_VMinQuotient(x, ones));
  CHECK_NAN(N_VL1Norm(x));
  CHECK_NAN(N_VWrmsNormMask(x, ones, mask));
  set_element(mask, place, 0);
  CHECK_EQ(N_VWSqrSumMaskLocal(x, ones, mask), LENGTH - 1);
  CHECK_EQ(N_VMinQuotient(x, mask), (Real)1 / 5);
}

TEST(a_nan_reaches_the_result_unless_masked) { for_each_place_and_algorithm(check_nan); }

TEST(only_strict_constraints_reject_zero) {
  N_Vector c = new_ramp(5, -2, 1);
  N_Vector x = new_ramp(5, 0, 0);
  N_Vector m = N_VClone(c);
  CHECK(!N_VConstrMask(c, x, m));
  Real* mask = read_values(m);
  CHECK_EQ(mask[0], 1);
  CHECK_EQ(mask[1], 0);
  CHECK_EQ(mask[2], 0);
  CHECK_EQ(mask[3], 0);
  CHECK_EQ(mask[4], 1);
  free(mask);
  DESTROY(c, x, m);
}

TEST(a_constraint_goes_by_signs_alone) {
  N_Vector c = new_ramp(1, (Real)INFINITY, 0);
  N_Vector x = new_ramp(1, 0, 0);
  CHECK(!N_VConstrMask(c, x, x));
  DESTROY(c, x);
}

TEST(compare_includes_equality) {
  N_Vector x = new_ramp(3, -2, 0);
  N_VCompare(2, x, x);
  CHECK_RAMP(x, 1, 0);
  DESTROY(x);
}

TEST(extremes_are_not_confused_with_the_identity) {
  N_Vector zeros = new_ramp(LENGTH, 0, 0);
  N_Vector infinities = new_ramp(LENGTH, (Real)INFINITY, 0);
  CHECK_BITS(N_VMaxNorm(zeros), 0);
  CHECK_EQ(N_VMin(zeros), 0);
  CHECK_EQ(N_VMin(infinities), (Real)INFINITY);
  CHECK_EQ(N_VMinQuotient(infinities, zeros), SUN_BIG_REAL);
  DESTROY(zeros, infinities);
}

TEST(a_weighted_norm_does_not_overflow_needlessly) {
  N_Vector x = new_ramp(100, SUN_BIG_REAL, 0);
  N_Vector w = new_ramp(100, SUN_SMALL_REAL, 0);
  CHECK_LT(fabs((double)N_VWrmsNorm(x, w) - 4), 1e-5);
  DESTROY(x, w);
}

TEST(arrays_that_overlap_in_part_run_as_a_loop) {
  // Step 1 reads, one element on, what step 0 wrote.
  N_Vector whole = new_ramp(LENGTH + 1, 0, 0);
  Real* array = N_VGetDeviceArrayPointer(whole);
  N_Vector from[] = {new_ramp(LENGTH, 0, 1), N_VMake_Cuda(LENGTH, NULL, array + 1, sunctx)};
  N_Vector to[] = {N_VMake_Cuda(LENGTH, NULL, array, sunctx), new_ramp(LENGTH, 0, 0)};
  set_element(whole, LENGTH, 2 * LENGTH);
  Real c[] = {2, 3};
  CHECK_OK(N_VScaleVectorArray(2, c, from, to));
  CHECK_RAMP(to[1], 6, 6);
  DESTROY(whole, from[0], from[1], to[0], to[1]);
}

// Every difference quotient in SUNDIALS has this form.
TEST(a_sum_with_opposite_coefficients_subtracts_first) {
  const Real a = (Real)1e30;
  const Real rate = (Real)0.04;
  const Real next = rate * (1 + 4 * SUN_UNIT_ROUNDOFF);
  for (int deferred = 0; deferred < 2; deferred++) {
    Pool* pool = new_pool(4, LENGTH, OWNED, &policies[0]);
    N_Vector* v = pool->vectors;
    defer_pool(pool, deferred);
    N_VConst(rate, v[0]);
    N_VConst(rate, v[1]);
    N_VConst(next, v[2]);
    N_VLinearSum(a, v[0], -a, v[1], v[3]);
    CHECK_EQ(N_VMaxNorm(v[3]), 0);
    N_VLinearSum(-a, v[0], a, v[2], v[3]);
    CHECK_RAMP(v[3], a * (next - rate), 0);
    CHECK_OK(N_VLinearSumVectorArray(2, a, &v[1], -a, (N_Vector[]){v[0], v[0]}, &v[1]));
    CHECK_RAMP(v[1], 0, 0);
    CHECK_RAMP(v[2], a * (next - rate), 0);
    free_pool(pool);
  }
}

TEST(a_sum_with_zero_coefficients_does_not_overflow) {
  N_Vector x = new_ramp(3, SUN_BIG_REAL, 0);
  N_Vector y = new_ramp(3, -SUN_BIG_REAL, 0);
  N_VLinearSum(0, x, 0, y, x);
  CHECK_RAMP(x, 0, 0);
  DESTROY(x, y);
}
