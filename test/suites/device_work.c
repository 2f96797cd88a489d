// What calls ask of the device, as the emulator counts it.
#include <emulator.h>
#include <string.h>

#include "support/pool.h"
#include "support/vectors.h"

// Of the given kind, in one call.
static size_t cost(const Call* call, Pool* pool, EmulatedKind kind) {
  Real results[MAX_OPERANDS];
  const size_t before = emulator_state()->count[kind];
  CHECK_OK(perform(call, pool->vectors, results));
  return emulator_state()->count[kind] - before;
}

TEST(once_warm_every_operation_is_one_launch_and_nothing_else) {
  for (Aliasing aliasing = 0; aliasing < ALIASINGS; aliasing++) {
    for (Operation operation = 0; operation < OPERATIONS; operation++) {
      describe_case("%s, aliasing %d", name_of(operation), (int)aliasing);
      const Call call = plan_call(operation, 8, 3, aliasing);
      Pool* pool = new_pool(call.vectors, 10, OWNED, &policies[0]);
      (void)N_VL1Norm(pool->vectors[0]);
      for (EmulatedKind kind = 0; kind < EMULATED_KINDS; kind++)
        if (kind != EMULATED_KERNEL_RUN)
          CHECK_EQ(cost(&call, pool, kind), (kind == EMULATED_LAUNCH));
      free_pool(pool);
    }
  }
}

TEST(an_array_operation_takes_one_launch_for_80_steps_however_many_arrays_they_touch) {
  for (size_t count = 80; count <= 81; count++) {
    const Call call = plan_call(LINEAR_SUM_ARRAY, count, 1, APART);
    Pool* pool = new_pool(call.vectors, 10, OWNED, &policies[0]);
    CHECK_EQ(cost(&call, pool, EMULATED_LAUNCH), count == 80 ? 1 : 2);
    free_pool(pool);
  }
}

TEST(a_fused_reduction_spreads_a_short_vector_over_many_blocks_within_the_policy_s_threads) {
  const EmulatorState* state = emulator_state();
  for (size_t policy = 0; policy < 2; policy++) {  // the default, and three blocks of 256 threads
    Pool* pool = new_pool(1, 5 * TILE, OWNED, &policies[policy]);
    defer_pool(pool, true);
    N_VConst(1, pool->vectors[0]);
    CHECK_EQ(N_VL1Norm(pool->vectors[0]), pool->length);
    CHECK_EQ(state->threads, 128);
    CHECK_EQ(state->blocks, policy == 0 ? 40 : 6);
    free_pool(pool);
  }
}

TEST(operations_of_length_zero_launch_nothing) {
  Pool* pool = new_pool(5, 0, OWNED, &policies[0]);
  for (Operation operation = 0; operation < OPERATIONS; operation++) {
    const Call call = plan_call(operation, 2, 2, AT_RANDOM);
    CHECK_EQ(cost(&call, pool, EMULATED_LAUNCH), 0);
  }
  CHECK_EQ(emulator_state()->count[EMULATED_ALLOCATION], 0);
  free_pool(pool);
}

TEST(clones_share_one_workspace) {
  Pool* pool = new_pool(30, 3 * TILE, OWNED, &policies[0]);
  const size_t before = emulator_state()->count[EMULATED_ALLOCATION];
  for (size_t k = 0; k < pool->count; k++) CHECK_EQ(N_VMin(fill_ramp(pool->vectors[k], 1, 1)), 1);
  CHECK_EQ(emulator_state()->count[EMULATED_ALLOCATION] - before, 2);  // device and pinned
  free_pool(pool);
}

TEST(a_launch_follows_the_policy_of_the_first_input) {
  const EmulatorState* state = emulator_state();
  cudaStream_t stream = new_stream();
  N_Vector x = new_ramp(9 * TILE, 1, 0);
  N_Vector other = new_ramp(9 * TILE, 1, 0);
  set_policy(x,
             &(Policy){.stream_block = 100, .stream_grid = 3, .reduce_block = 64, .reduce_grid = 5},
             stream);
  N_VScale(2, x, other);
  CHECK_EQ(state->threads, 100);
  CHECK_EQ(state->blocks, 3);
  CHECK_SAME(state->stream, stream);
  (void)N_VDotProd(x, other);
  CHECK_EQ(state->threads, 64);
  CHECK_EQ(state->blocks, 5);
  CHECK_SAME(state->stream, stream);
  (void)N_VDotProd(other, x);
  CHECK_EQ(state->threads, 256);
  CHECK_EQ(state->blocks, 9);
  CHECK(state->stream == NULL);
  N_VConst(1, x);
  CHECK_SAME(state->stream, stream);
  DESTROY(x, other);
  CHECK_OK(cudaStreamDestroy(stream));
}

TEST(a_policy_selects_the_block_algorithm) {
  const size_t cells[] = {[GNOMON_BLOCK_SHUFFLE] = 8,
                          [GNOMON_BLOCK_RAKING] = 288,
                          [GNOMON_BLOCK_RAKING_COMMUTATIVE] = 224};
  N_Vector x = new_ramp(10, 1, 0);
  for (GnomonBlockAlgorithm algorithm = 0; algorithm < COUNT_OF(cells); algorithm++) {
    set_policy(x, &(Policy){.stream_block = 1, .reduce_block = 256, .block_algorithm = algorithm},
               NULL);
    CHECK_EQ(N_VL1Norm(x), 10);
    CHECK_EQ(emulator_state()->shared_bytes, cells[algorithm] * sizeof(Real));
  }
  DESTROY(x);
}

TEST(only_an_atomic_policy_lets_the_order_of_blocks_show) {
  for (GnomonGridAlgorithm algorithm = 0; algorithm <= GNOMON_GRID_ATOMIC; algorithm++) {
    const Policy policy = {.stream_block = 32, .reduce_block = 32, .grid_algorithm = algorithm};
    Pool* pool = new_pool(2, 10 * TILE, OWNED, &policy);
    fill_at_random(pool, ORDINARY);
    const Real first = N_VDotProd(pool->vectors[0], pool->vectors[1]);
    bool varies = false;
    for (int run = 0; run < 20; run++)
      varies |= N_VDotProd(pool->vectors[0], pool->vectors[1]) != first;
    CHECK_EQ(varies, (algorithm == GNOMON_GRID_ATOMIC));
    free_pool(pool);
  }
}

static bool a_reduction_synchronises(Layout layout) {
  const Call call = plan_call(L1_NORM, 1, 1, APART);
  Pool* pool = new_pool(1, 10, layout, &policies[0]);
  const bool synchronises = cost(&call, pool, EMULATED_SYNCHRONIZE) > 0;
  free_pool(pool);
  return synchronises;
}

TEST(the_host_polls_only_where_that_is_safe_and_wanted) {
  CHECK(!a_reduction_synchronises(OWNED));
  CHECK(a_reduction_synchronises(MANAGED));
  emulator_state()->device_flags = cudaDeviceScheduleBlockingSync;
  CHECK(a_reduction_synchronises(OWNED));
  emulator_state()->device_flags = cudaDeviceScheduleAuto;
  emulator_state()->concurrent_managed_access = false;
  CHECK(a_reduction_synchronises(OWNED));
}

TEST(a_non_blocking_stream_never_waits_for_stream_zero) {
  N_Vector bystander = N_VNewManaged_Cuda(1, sunctx);
  N_VGetHostArrayPointer_Cuda(bystander)[0] = 0;
  N_VConst(1, bystander);  // runs only if something waits for stream 0

  cudaStream_t stream = new_stream();
  N_Vector x = N_VNew_Cuda(5000, sunctx);
  CHECK_OK(Gnomon_SetStream(x, stream));
  N_Vector y = N_VClone(x);
  N_VConst(2, x);
  N_VCopyFromDevice_Cuda(x);
  CHECK_OK(N_VBufUnpack(y, N_VGetArrayPointer(x)));
  CHECK_EQ(N_VDotProd(x, y), 20000);
  CHECK_EQ(N_VGetHostArrayPointer_Cuda(bystander)[0], 0);
  DESTROY(x, y, bystander);
  CHECK_OK(cudaStreamDestroy(stream));
}

TEST(a_queue_of_one_operation_uses_the_plain_kernel_and_the_counters_are_true) {
  const EmulatorState* state = emulator_state();
  Pool* pool = new_pool(2, 10, OWNED, &policies[0]);
  N_Vector* v = pool->vectors;
  defer_pool(pool, true);
  for (size_t operations = 1; operations <= 2; operations++) {
    for (size_t k = 0; k < operations; k++) N_VConst(1, v[k]);
    CHECK_OK(Gnomon_Flush(v[0]));
    CHECK_EQ((state->shared_bytes == 0), (operations == 1));  // only a program has slots
    CHECK_EQ(counter_of(v[0], GNOMON_COUNTER_LAUNCHES), state->count[EMULATED_LAUNCH]);
  }
  free_pool(pool);
}

TEST(beginning_a_reduction_neither_waits_nor_lets_its_end_wait_for_later_work) {
  const EmulatorState* state = emulator_state();
  N_Vector x = fill_ramp(N_VNewManaged_Cuda(10, sunctx), 1, 0);
  const size_t runs = state->count[EMULATED_KERNEL_RUN];
  GnomonRequest request = NULL;
  sunbooleantype done = SUNTRUE;
  Real norm = 0;
  CHECK_OK(Gnomon_BeginReduction(GNOMON_L1_NORM, x, NULL, NULL, &request));
  N_VConst(0, x);
  CHECK_OK(Gnomon_TestRequest(&request, &done, &norm));
  CHECK(!done);
  CHECK_EQ(state->count[EMULATED_KERNEL_RUN], runs);
  CHECK_OK(Gnomon_WaitRequest(&request, &norm));
  CHECK_EQ(norm, 10);
  CHECK_EQ(state->count[EMULATED_KERNEL_RUN], runs + 1);
  DESTROY(x);
}

TEST(every_operation_has_an_nvtx_range_of_its_own_name) {
  Pool* pool = new_pool(5, 10, OWNED, &policies[0]);
  for (Operation operation = 0; operation < OPERATIONS; operation++) {
    const Call call = plan_call(operation, 2, 2, AT_RANDOM);
    char name[64];
    (void)snprintf(name, sizeof name, "N_V%s_Cuda", name_of(operation));
    (void)cost(&call, pool, EMULATED_LAUNCH);
    CHECK_TEXT(emulator_ranges()->latest, name);
    CHECK_EQ(emulator_ranges()->open, 0);
  }
  free_pool(pool);
}

TEST(only_the_generic_getter_makes_operations_on_a_managed_vector_wait) {
  const size_t* waits = &emulator_state()->count[EMULATED_SYNCHRONIZE];
  N_Vector x = N_VNewManaged_Cuda(10, sunctx);
  CHECK(N_VGetHostArrayPointer_Cuda(x) && N_VGetDeviceArrayPointer(x));
  N_VConst(1, x);
  CHECK_EQ(*waits, 0);
  CHECK(N_VGetArrayPointer(x));
  N_VConst(1, x);
  CHECK_EQ(*waits, 2);
  N_VCopyToDevice_Cuda(x);
  N_VConst(1, x);
  CHECK_EQ(*waits, 3);
  DESTROY(x);
}
