// Work from a .cu file, between gn_call_begin and gn_call_end, gets all that an operation does.
#include "nvector/cuda/map_call.h"
#include "support/own_kernel.h"
#include "support/pool.h"
#include "support/vectors.h"

#ifdef GNOMON_EMULATED
#include <emulator.h>
#endif

enum { N = 100 };

TEST(a_kernel_in_the_call_pair_follows_deferred_work_and_other_streams) {
  cudaStream_t stream = new_stream();
  Pool* pool = new_pool(2, N, OWNED, &policies[0]);
  N_Vector x = pool->vectors[0];
  N_Vector z = pool->vectors[1];
  defer_pool(pool, true);
  CHECK_OK(Gnomon_SetStream(z, stream));
  N_VConst(2, x);
  CHECK_OK(add_one_in_own_kernel(x, z));
  CHECK_EQ(N_VMin(z), 3);
  CHECK_EQ(counter_of(x, GNOMON_COUNTER_OPERATIONS), 3);
  free_pool(pool);
  CHECK_OK(cudaStreamDestroy(stream));
}

TEST(a_kernel_in_the_call_pair_is_not_launched_on_bad_or_empty_operands) {
  N_Vector x = new_ramp(N, 1, 0);
  N_Vector z = new_ramp(N - 1, 5, 0);
  N_Vector empty = N_VNewEmpty_Cuda(sunctx);
  CHECK_EQ(add_one_in_own_kernel(x, z), SUN_ERR_ARG_DIMSMISMATCH);
  CHECK_RAMP(z, 5, 0);
  CHECK_REPORT("add_one: the output has a different length: 99, not 100");
  CHECK_OK(add_one_in_own_kernel(empty, empty));
  DESTROY(x, z, empty);
}

// No public array operation has such steps, so only this test would notice them going wrong.
TEST(an_array_operation_may_use_any_opcode) {
  N_Vector rows[] = {new_ramp(N, 1, 1), new_ramp(N, 2, 2), new_ramp(N, 3, 3)};
  N_Vector two = new_ramp(N, 2, 0);
  const GnOperands operands = {3, 1, .x = gn_list(rows), .y = gn_one(two), .z = gn_list(rows)};
  CHECK_OK(gn_map_call("products", &(GnMapOperation){GN_PRODUCT, .operands = operands}));
  CHECK_RAMP(rows[0], 2, 2);
  CHECK_RAMP(rows[1], 4, 4);
  CHECK_RAMP(rows[2], 6, 6);
  DESTROY(rows[0], rows[1], rows[2], two);
}

#ifdef GNOMON_EMULATED
TEST(a_failed_launch_in_the_call_pair_sets_the_sticky_error) {
  N_Vector z = new_ramp(N, 1, 0);
  emulator_state()->fail_at[EMULATED_LAUNCH] = emulator_state()->count[EMULATED_LAUNCH] + 1;
  CHECK_EQ(add_one_in_own_kernel(z, z), SUN_ERR_EXT_FAIL);
  CHECK_REPORT("add_one: the kernel launch failed");
  CHECK_EQ(Gnomon_GetFailure(z), SUN_ERR_EXT_FAIL);
  DESTROY(z);
}
#endif
