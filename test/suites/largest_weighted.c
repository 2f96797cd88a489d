// Gnomon_FindLargestWeighted.
#include "support/pool.h"
#include "support/vectors.h"

static sunindextype largest_of(N_Vector x, N_Vector w) {
  sunindextype index = -2;
  CHECK_OK(Gnomon_FindLargestWeighted(x, w, &index));
  return index;
}

static void check_each_rule(N_Vector x, N_Vector w) {
  const size_t last = (size_t)N_VGetLength(x) - 1;
  const size_t middle = last / 2;
  const size_t third = last / 3;
  N_VConst(0, x);
  N_VConst(2, w);
  CHECK_EQ(largest_of(x, w), 0);
  N_VConst(1, x);
  set_element(x, last, -3);
  CHECK_EQ(largest_of(x, w), last);
  set_element(w, middle, -6);  // a tie
  CHECK_EQ(largest_of(x, w), middle);
  set_element(x, 0, (Real)INFINITY);
  CHECK_EQ(largest_of(x, w), 0);
  set_element(w, last, (Real)NAN);
  CHECK_EQ(largest_of(x, w), last);
  set_element(x, third, (Real)NAN);
  CHECK_EQ(largest_of(x, w), third);
}

TEST(a_nan_comes_first_and_the_lowest_index_wins_a_tie) {
  const size_t lengths[] = {1, 35, 2 * TILE + 5};
  const size_t some_policies[] = {0, 6, 7, 9};
  for (size_t n = 0; n < COUNT_OF(lengths); n++) {
    for (size_t p = 0; p < COUNT_OF(some_policies); p++) {
      const Policy* policy = &policies[some_policies[p]];
      describe_case("length %zu, policy \"%s\"", lengths[n], policy->name);
      Pool* pool = new_pool(2, lengths[n], p % 2 ? UNALIGNED : OWNED, policy);
      check_each_rule(pool->vectors[0], pool->vectors[1]);
      free_pool(pool);
    }
  }
}

TEST(deferred_work_comes_first) {
  N_Vector root = new_ramp(100, 0, 1);
  CHECK_OK(Gnomon_SetDeferred(root, SUNTRUE));
  N_Vector x = fill_ramp(N_VClone(root), 0, 1);
  N_Vector w = fill_ramp(N_VClone(root), 1, 0);
  const uint64_t before = counter_of(x, GNOMON_COUNTER_LAUNCHES);
  N_VAddConst(x, -80, w);
  N_VCompare(50, w, w);  // 1 up to element 30, and 0 beyond
  CHECK_EQ(counter_of(x, GNOMON_COUNTER_LAUNCHES), before);
  CHECK_EQ(largest_of(x, w), 30);
  CHECK_EQ(counter_of(x, GNOMON_COUNTER_LAUNCHES), before + 2);
  DESTROY(root, x, w);
}

#ifndef GNOMON_EMULATED  // where it would take minutes
TEST(an_index_that_a_float_cannot_hold_is_exact) {
  const sunindextype odd = (1 << 24) + 1;
  N_Vector x = N_VNew_Cuda(odd + 3, sunctx);
  N_VConst(1, x);
  set_element(x, (size_t)odd, 2);
  set_element(x, (size_t)odd + 1, 2);
  CHECK_EQ(largest_of(x, x), odd);
  DESTROY(x);
}
#endif

TEST(an_empty_vector_and_a_mistake_give_no_index) {
  N_Vector empty = N_VNew_Cuda(0, sunctx);
  N_Vector x = new_ramp(3, 1, 1);
  CHECK_EQ(largest_of(empty, empty), -1);
  sunindextype index = 0;
  CHECK_EQ(Gnomon_FindLargestWeighted(x, empty, &index), SUN_ERR_ARG_DIMSMISMATCH);
  CHECK_REPORT("Gnomon_FindLargestWeighted: the second input has a different length");
  CHECK_EQ(index, -1);
  CHECK_EQ(Gnomon_FindLargestWeighted(x, x, NULL), SUN_ERR_ARG_CORRUPT);
  CHECK_REPORT("is NULL");
  CHECK_EQ(largest_of(x, x), 2);
  DESTROY(empty, x);
}
