// Under the default block size and algorithms, bits depend on the data alone.
#include "support/pool.h"
#include "support/vectors.h"

// The operations from `first` to `last`, on the GPU as given and on the host backend.
static void compare(Operation first, Operation last, size_t length, Layout layout,
                    const Policy* policy, Flavour flavour) {
  describe_case("length %zu, layout %d, policy \"%s\", flavour %d", length, (int)layout,
                policy->name, (int)flavour);
  Pool* gpu = new_pool(5, length, layout, policy);
  Pool* host = new_host_pool(5, length);
  CHECK_EQ(Gnomon_GetVectorBackend(gpu->vectors[0]), GNOMON_BACKEND_CUDA);
  bool fresh = false;
  for (Operation operation = first; operation <= last; operation++) {
    if (!fresh) {
      fill_at_random(host, flavour);
      copy_pool(host, gpu);
    }
    const Call call = plan_call(operation, 9, 2, AT_RANDOM);
    check_same_bits(&call, gpu, host);
    fresh = call.operands[Z] == 0;
  }
  free_pool(gpu);
  free_pool(host);
}

TEST(the_backends_give_the_same_bits) {
  const size_t lengths[] = {1, 2, 3, 63, 130, TILE / 4 + 1, TILE, TILE + 1, 10007, 33 * TILE + 70};
  for (size_t i = 0; i < COUNT_OF(lengths); i++)
    compare(0, OPERATIONS - 1, lengths[i], OWNED, &policies[0], ORDINARY);
}

TEST(the_backends_agree_on_zeros_and_special_values) {
  for (Flavour flavour = WITH_ZEROS; flavour < FLAVOURS; flavour++)
    for (size_t length = 2; length < 2 * TILE; length *= 5)
      compare(0, OPERATIONS - 1, length, OWNED, &policies[0], flavour);
}

TEST(the_backends_agree_on_long_vectors) {
  compare(DOT_PROD_MULTI, DOT_PROD_MULTI, 300 * TILE + 1, OWNED, &policies[0], ORDINARY);
  compare(DOT_PROD, DOT_PROD, 1100 * TILE + 77, OWNED, &policies[0], ORDINARY);
}

TEST(alignment_and_kind_of_memory_change_no_bit) {
  for (Layout layout = MANAGED; layout < LAYOUTS; layout++)
    compare(0, OPERATIONS - 1, 3 * TILE + 1, layout, &policies[0], ORDINARY);
}

TEST(the_grid_size_changes_no_bit) {
  compare(0, OPERATIONS - 1, 7 * TILE + 1, OWNED, &policies[1], ORDINARY);
}

TEST(other_ordered_policies_repeat_their_own_bits) {
  for (size_t p = 0; p < POLICIES; p++) {
    if (policies[p].grid_algorithm == GNOMON_GRID_ATOMIC) continue;
    describe_case("policy \"%s\"", policies[p].name);
    Pool* pool = new_pool(2, 20 * TILE, OWNED, &policies[p]);
    fill_at_random(pool, ORDINARY);
    const Call call = plan_call(DOT_PROD, 1, 1, APART);
    for (int repeat = 0; repeat < 3; repeat++) check_same_bits(&call, pool, pool);
    free_pool(pool);
  }
}
