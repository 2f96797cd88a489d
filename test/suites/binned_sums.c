// Binned sums: their error against exact arithmetic, and that nothing but the values can show.
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "support/exact.h"
#include "support/pool.h"
#include "support/vectors.h"

enum {
  IS_DOUBLE = sizeof(Real) == sizeof(double),
  DIGITS = IS_DOUBLE ? DBL_MANT_DIG : FLT_MANT_DIG,
  HIGHEST = (IS_DOUBLE ? DBL_MAX_EXP : FLT_MAX_EXP) - 1,     // exponents of a value's top bit
  LOWEST = (IS_DOUBLE ? DBL_MIN_EXP : FLT_MIN_EXP) - DIGITS  // the least subnormal
};

static Real power(int exponent) { return (Real)ldexp(1, exponent); }

static Real random_between(int low, int high) {
  return (Real)ldexp((double)random_value(),
                     low + (int)(random_bits() % (unsigned)(high - low + 1)));
}

static Pool* binned(Pool* pool) {
  for (size_t k = 0; k < pool->count; k++)
    CHECK_OK(Gnomon_SetSums(pool->vectors[k], GNOMON_SUMS_BINNED));
  return pool;
}

static Real sum_of(Real* terms, size_t count) {
  Pool* pool = binned(new_pool(2, count, OWNED, &policies[0]));
  write_values(pool->vectors[0], terms);
  N_VConst(1, pool->vectors[1]);
  const Real sum = N_VDotProd(pool->vectors[0], pool->vectors[1]);
  free_pool(pool);
  return sum;
}
#define SUM(...) sum_of((Real[]){__VA_ARGS__}, COUNT_OF(((Real[]){__VA_ARGS__})))

// The documented bound: count * 2^-80 * the largest term, and then one rounding.
static void check_bound(Real* terms, size_t count) {
  const Real sum = sum_of(terms, count);
  Exact error = {0};
  long double largest = 0;
  for (size_t i = 0; i < count; i++) {
    add_exactly(&error, terms[i]);
    largest = fmaxl(largest, fabsl((long double)terms[i]));
  }
  add_exactly(&error, -sum);
  const long double half_ulp = sum == 0 ? 0 : scalbnl(1, ilogbl((long double)sum) - DIGITS);
  CHECK_LE(magnitude_of(error), (long double)count * scalbnl(largest, -80) + half_ulp);
}

// All but a few terms cancel in pairs, far apart.
static Real* new_ill_conditioned(size_t count, int low, int high) {
  enum { LEFT_OVER = 5 };
  Real* terms = calloc(count, sizeof *terms);
  CHECK(terms);
  for (size_t i = 0; i < (count - LEFT_OVER) / 2; i++) {
    terms[i] = random_between(low, high);
    terms[count - LEFT_OVER - 1 - i] = -terms[i];
  }
  for (size_t i = count - LEFT_OVER; i < count; i++)
    terms[i] = random_between(low, (low + high) / 2);
  return terms;
}

TEST(ill_conditioned_sums_are_within_the_bound_everywhere_in_the_range) {
  for (int high = HIGHEST; high > LOWEST; high -= IS_DOUBLE ? 29 : 5) {
    const int low = high - 100 > LOWEST ? high - 100 : LOWEST;
    const size_t count = high % 8 == 7 ? 2 * TILE + 77 : 67;
    describe_case("%zu terms from 2^%d to 2^%d", count, low, high);
    Real* terms = new_ill_conditioned(count, low, high);
    check_bound(terms, count);
    for (size_t i = 0; i < count; i++) terms[i] = (Real)fabs((double)terms[i]) / (Real)(2 * count);
    check_bound(terms, count);
    free(terms);
  }
}

TEST(the_total_is_rounded_once_to_nearest_even) {
  for (int at = -45; at < 45; at++) {  // at every place within a bin
    describe_case("at 2^%d", at);
    const Real one = power(at);
    const Real half_ulp = power(at - DIGITS);
    const Real tiny = power(at - 75);
    CHECK_EQ(SUM(one, half_ulp), one);
    CHECK_EQ(SUM(-one, -half_ulp, -tiny), -one - 2 * half_ulp);
    CHECK_EQ(SUM(one, 3 * half_ulp), one + 4 * half_ulp);
    CHECK_EQ(SUM(one, 3 * half_ulp, -tiny), one + 2 * half_ulp);
    CHECK_EQ(SUM(one, tiny, -one), tiny);
  }
}

// The three bins together outgrow 128 bits, and the last bit of all still breaks a tie.
TEST(a_long_sum_keeps_its_last_bit) {
  enum { COUNT = 1024, TOP_UNIT = 6 };  // of one of the bins
  Real terms[COUNT + 2];
  for (size_t i = 0; i < COUNT; i++) terms[i] = power(TOP_UNIT + 38);
  const Real total = power(TOP_UNIT + 48);
  terms[COUNT] = total * power(-DIGITS);
  terms[COUNT + 1] = power(TOP_UNIT - 80);
  CHECK_EQ(sum_of(terms, COUNT + 1), total);
  CHECK_EQ(sum_of(terms, COUNT + 2), total + 2 * terms[COUNT]);
}

TEST(only_the_total_can_overflow) {
  const Real big = SUN_BIG_REAL;
  CHECK_EQ(SUM(big, big, big, -big, -big), big);
  CHECK_EQ(SUM(-big, -big, big), -big);
  CHECK_EQ(SUM(big, big), (Real)INFINITY);
  CHECK_EQ(SUM(-big, -power(HIGHEST - DIGITS)), -(Real)INFINITY);
  CHECK_EQ(SUM(big, power(HIGHEST - DIGITS - 1)), big);
}

TEST(subnormals_add_exactly) {
  const Real least = power(LOWEST);
  CHECK_EQ(SUM(least), least);
  CHECK_EQ(SUM(3 * least, -least, 5 * least), 7 * least);
  CHECK_EQ(SUM(SUN_SMALL_REAL, -least), SUN_SMALL_REAL - least);
  CHECK_BITS(SUM(least, -least), 0);
  CHECK_BITS(SUM(-(Real)0), 0);
}

TEST(nans_and_infinities_reach_the_total_from_any_place) {
  const Real infinity = (Real)INFINITY;
  Real* terms = new_ill_conditioned(2 * TILE + 1, -10, 10);
  for (size_t at = 0; at < 2 * TILE; at += TILE - 333) {
    const Real kept = terms[at];
    terms[at] = -infinity;
    CHECK_EQ(sum_of(terms, 2 * TILE), -infinity);
    terms[2 * TILE] = infinity;
    CHECK_NAN(sum_of(terms, 2 * TILE + 1));
    terms[at] = (Real)NAN;
    CHECK_NAN(sum_of(terms, 2 * TILE));
    terms[at] = kept;
    CHECK_EQ(sum_of(terms, 2 * TILE + 1), infinity);
  }
  free(terms);
}

// ---- What cannot show

enum { VECTORS = 5 };

static bool is_sum(Operation operation) {
  return operation == DOT_PROD || (operation >= L1_NORM && operation <= WL2_NORM) ||
         operation == DOT_PROD_MULTI || operation == WRMS_NORM_ARRAY ||
         operation == WRMS_NORM_MASK_ARRAY;
}

static Pool* new_wild_pool(size_t length) {
  Pool* pool = binned(new_host_pool(VECTORS, length));
  for (size_t k = 0; k < VECTORS; k++)
    for (size_t i = 0; i < length; i++)
      N_VGetDeviceArrayPointer(pool->vectors[k])[i] = random_between(-HIGHEST / 8, HIGHEST / 8);
  return pool;
}

static void copy_shuffled(const Pool* from, Pool* to) {
  size_t* order = calloc(from->length, sizeof *order);
  Real* values = calloc(from->length, sizeof *values);
  CHECK(order && values);
  for (size_t i = 0; i < from->length; i++) {
    const size_t other = random_below(i + 1);
    order[i] = order[other];
    order[other] = i;
  }
  for (size_t k = 0; k < VECTORS; k++) {
    const Real* original = N_VGetDeviceArrayPointer(from->vectors[k]);
    for (size_t i = 0; i < from->length; i++) values[i] = original[order[i]];
    write_values(to->vectors[k], values);
  }
  free(order);
  free(values);
}

static void check_sum(Operation operation, size_t count, Pool* reference, Pool* pool) {
  const Call call = plan_call(operation, count, 1, AT_RANDOM);
  Real expected[MAX_OPERANDS];
  Real results[MAX_OPERANDS];
  // Something to fuse with, which also leaves values beyond the end of a kernel's last pack.
  N_VAddConst(reference->vectors[0], 1, reference->vectors[0]);
  N_VAddConst(pool->vectors[0], 1, pool->vectors[0]);
  CHECK_OK(perform(&call, reference->vectors, expected));
  CHECK_OK(perform(&call, pool->vectors, results));
  for (size_t j = 0; j < call.results; j++) {
    CHECK(isfinite(results[j]));
    CHECK_EQ(results[j], expected[j]);
  }
}

TEST(binned_sums_are_independent_of_order_policy_layout_backend_and_deferral) {
  for (size_t p = 0; p < POLICIES; p++) {
    Pool* reference = new_wild_pool(p % 3 == 0 ? 301 : TILE + TILE / 2 + 1);
    for (int deferred = 0; deferred < 2; deferred++) {
      describe_case("policy \"%s\", deferred %d", policies[p].name, deferred);
      const Layout layout = deferred ? OWNED : (Layout)(p % LAYOUTS);
      Pool* pool = binned(new_pool(VECTORS, reference->length, layout, &policies[p]));
      defer_pool(pool, deferred);
      copy_shuffled(reference, pool);
      for (Operation operation = 0; operation < OPERATIONS; operation++)
        if (is_sum(operation)) check_sum(operation, 1 + p % 6, reference, pool);
      free_pool(pool);
    }
    free_pool(reference);
  }
}

TEST(binned_sums_keep_their_bits_in_batches_and_on_long_vectors) {
  const Policy* small_blocks = &policies[8];
  Pool* reference = new_wild_pool(on_gpu() ? 17 * TILE + 3 : 70 * TILE + 3);
  Pool* pool = binned(new_pool(VECTORS, reference->length, OWNED, small_blocks));
  copy_shuffled(reference, pool);
  check_sum(DOT_PROD_MULTI, 11, reference, pool);
  check_sum(WRMS_NORM_MASK_ARRAY, 6, reference, pool);
  free_pool(pool);
  free_pool(reference);
}

TEST(every_operation_is_right_with_binned_sums) {
  for (Operation operation = DOT_PROD; operation < OPERATIONS; operation++) {
    for (Flavour flavour = 0; flavour < FLAVOURS; flavour++) {
      const Call call = plan_call(operation, flavour == ORDINARY ? 33 : 2, 1, AT_RANDOM);
      Pool* pool =
          binned(new_pool(VECTORS, flavour == ORDINARY ? 50 : TILE + 1, WRAPPED, policies));
      fill_at_random(pool, flavour);
      check_against_oracle(&call, pool);
      free_pool(pool);
    }
  }
}

TEST(a_binned_sum_is_one_launch_and_one_pass_and_joins_queued_work) {
  enum { N = 100 };
  Pool* pool = binned(new_pool(2, N, OWNED, &policies[0]));
  N_Vector* v = pool->vectors;
  defer_pool(pool, true);
  N_VConst(2, v[0]);
  N_VScale(3, v[0], v[1]);
  CHECK_EQ(N_VDotProd(v[0], v[1]), 12 * N);
  CHECK_EQ(counter_of(v[0], GNOMON_COUNTER_LAUNCHES), 1);
  CHECK_EQ(N_VDotProd(v[0], v[1]), 12 * N);
  CHECK_EQ(counter_of(v[0], GNOMON_COUNTER_LAUNCHES), 2);
  CHECK_EQ(counter_of(v[0], GNOMON_COUNTER_BYTES_MOVED), (size_t)4 * N * sizeof(Real));
  free_pool(pool);
}

// ---- The switches

TEST(clones_inherit_the_kind_of_sums_and_a_call_follows_its_first_input) {
  N_Vector x = new_ramp(3, 1, 0);
  N_Vector ordered = N_VClone(x);
  CHECK_EQ(Gnomon_GetSums(x), GNOMON_SUMS_ORDERED);
  CHECK_OK(Gnomon_SetSums(x, GNOMON_SUMS_BINNED));
  N_Vector clone = fill_ramp(N_VClone(x), 1, 0);
  CHECK_EQ(Gnomon_GetSums(clone), GNOMON_SUMS_BINNED);
  write_values(ordered, (Real[]){power(60), 1, -power(60)});
  CHECK_EQ(N_VDotProd(clone, ordered), 1);
  CHECK_EQ(N_VDotProd(ordered, clone), 0);

  CHECK_EQ(Gnomon_SetSums(x, (GnomonSums)2), SUN_ERR_ARG_OUTOFRANGE);
  CHECK_REPORT("Gnomon_SetSums: unknown kind of sums 2");
  CHECK_EQ(Gnomon_GetSums(x), GNOMON_SUMS_BINNED);
  DESTROY(x, ordered, clone);
}

TEST(the_environment_chooses_the_sums_of_new_vectors) {
  CHECK_OK(setenv("GNOMON_SUMS", " Binned", 1));
  N_Vector x = N_VNewEmpty_Cuda(sunctx);
  CHECK_EQ(Gnomon_GetSums(x), GNOMON_SUMS_BINNED);
  CHECK_EQ(N_VL1Norm(x), 0);
  CHECK_OK(setenv("GNOMON_SUMS", "exact", 1));
  CHECK(!N_VNewEmpty_Cuda(sunctx));
  CHECK_REPORT("GNOMON_SUMS is \"exact\", but must be ordered or binned");
  CHECK_OK(unsetenv("GNOMON_SUMS"));
  DESTROY(x);
}
