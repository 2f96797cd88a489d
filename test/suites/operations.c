// Every operation against the oracle, along one dimension at a time.
#include "nvector/cuda/map_call.h"
#include "support/pool.h"
#include "support/vectors.h"

typedef struct {
  size_t length, count;
  Layout layout;
  Aliasing aliasing;
  size_t policy;
  Flavour flavour;
} Case;

static void check_operation(Operation operation, Case c) {
  describe_case("length %zu, count %zu, layout %d, aliasing %d, policy \"%s\", flavour %d",
                c.length, c.count, (int)c.layout, (int)c.aliasing, policies[c.policy].name,
                (int)c.flavour);
  const Call call = plan_call(operation, c.count, c.count < 10 ? 3 : 2, c.aliasing);
  Pool* pool = new_pool(call.vectors, c.length, c.layout, &policies[c.policy]);
  fill_at_random(pool, c.flavour);
  check_against_oracle(&call, pool);
  free_pool(pool);
}

static void check_operations_from(Operation first, Case c) {
  for (Operation operation = first; operation < OPERATIONS; operation++)
    check_operation(operation, c);
}

static void check_operations(Case c) { check_operations_from(LINEAR_SUM, c); }

TEST(operations_are_right_at_every_length) {
  const size_t lengths[] = {
      0, 1, 2, 3, 31, 65, TILE / 4 - 1, TILE / 4, TILE / 4 + 1, TILE - 1, TILE, TILE + 1, 10007};
  for (size_t i = 0; i < COUNT_OF(lengths); i++)
    check_operations((Case){.length = lengths[i], .count = 3, .layout = WRAPPED});
}

TEST(operations_are_right_in_every_kind_of_memory_and_alignment) {
  for (Layout layout = 0; layout < LAYOUTS; layout++)
    check_operations((Case){.length = 2 * TILE + 3, .count = 2, .layout = layout});
}

TEST(outputs_may_be_inputs) {
  for (Aliasing aliasing = 0; aliasing < ALIASINGS; aliasing++)
    check_operations((Case){.length = TILE + 5, .count = 6, .aliasing = aliasing});
}

TEST(fused_operations_equal_their_loops_whatever_aliases) {
  for (size_t count = 2; count < 30; count++)
    check_operations_from(FIRST_FUSED, (Case){.length = 5, .count = count, .aliasing = AT_RANDOM});
}

TEST(operations_are_right_under_every_policy) {
  for (size_t policy = 0; policy < POLICIES; policy++) {
    check_operations((Case){.length = 77, .count = 2, .policy = policy});
    check_operations((Case){.length = 5 * TILE + 1, .count = 2, .policy = policy});
  }
}

TEST(array_operations_take_any_number_of_vectors) {
  // Around the sizes of a short program, a batch of results, the slots and a launch.
  const size_t counts[] = {1, 5, 6, 8, 9, 21, 22, 32, 33, 63, 64, 80, 81, 100};
  for (size_t i = 0; i < COUNT_OF(counts); i++) {
    check_operations_from(FIRST_FUSED, (Case){.length = 37, .count = counts[i]});
    check_operation(LINEAR_SUM_ARRAY,
                    (Case){.length = 37, .count = counts[i], .aliasing = RUNNING_SUM});
  }
}

TEST(zeros_masks_and_constraints_are_respected) {
  for (Layout layout = WRAPPED; layout <= UNALIGNED; layout++)
    check_operations(
        (Case){.length = TILE + 7, .count = 2, .layout = layout, .flavour = WITH_ZEROS});
}

TEST(nans_infinities_and_subnormals_go_through) {
  for (size_t policy = 0; policy < POLICIES; policy++)
    check_operations(
        (Case){.length = TILE + 9, .count = 2, .policy = policy, .flavour = WITH_SPECIALS});
}

// Enough tiles that element-wise kernels take several rows at once, and results come in batches.
TEST(operations_are_right_with_many_blocks) {
  check_operations((Case){.length = 129 * TILE + 11, .count = 2, .aliasing = AT_RANDOM});
}

TEST(batches_of_results_are_right_under_every_algorithm) {
  const size_t small_blocks[] = {2, 3, 6, 8, 11};
  for (size_t i = 0; i < COUNT_OF(small_blocks); i++) {
    const size_t length = 128 * (policies[small_blocks[i]].reduce_block * TILE / 256) + 3;
    const Case c = {
        .length = length, .count = 11, .aliasing = AT_RANDOM, .policy = small_blocks[i]};
    check_operation(DOT_PROD_MULTI, c);
    check_operation(WRMS_NORM_MASK_ARRAY, c);
  }
}

TEST(reductions_are_right_with_more_tiles_than_virtual_blocks) {
  for (Operation operation = DOT_PROD; operation <= CONSTR_MASK; operation++)
    check_operation(operation, (Case){.length = 1100 * TILE / 8 + 1, .policy = 2});
  check_operation(DOT_PROD, (Case){.length = 1100 * TILE + 1});
}

TEST(a_workspace_serves_one_reduction_after_another) {
  for (size_t policy = 0; policy < POLICIES; policy++) {
    describe_case("policy \"%s\"", policies[policy].name);
    Pool* pool = new_pool(5, 2 * TILE + 1, OWNED, &policies[policy]);
    fill_at_random(pool, ORDINARY);
    const Operation sequence[] = {MIN, DOT_PROD_MULTI, MAX_NORM, MIN_QUOTIENT, L1_NORM, MIN};
    for (size_t i = 0; i < COUNT_OF(sequence); i++) {
      const Call call = plan_call(sequence[i], 3, 1, AT_RANDOM);
      check_against_oracle(&call, pool);
    }
    free_pool(pool);
  }
}

// No public array operation has such steps, so only this test would notice them going wrong.
TEST(an_array_operation_may_use_any_opcode) {
  enum { N = 100 };
  N_Vector rows[] = {new_ramp(N, 1, 1), new_ramp(N, 2, 2), new_ramp(N, 3, 3)};
  N_Vector two = new_ramp(N, 2, 0);
  const GnOperands operands = {3, 1, .x = gn_list(rows), .y = gn_one(two), .z = gn_list(rows)};
  CHECK_OK(gn_map_call("products", &(GnMapOperation){GN_PRODUCT, .operands = operands}));
  CHECK_RAMP(rows[0], 2, 2);
  CHECK_RAMP(rows[1], 4, 4);
  CHECK_RAMP(rows[2], 6, 6);
  DESTROY(rows[0], rows[1], rows[2], two);
}
