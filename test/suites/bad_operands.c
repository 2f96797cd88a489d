// Every kind of bad operand, in every place of every operation: reported, and nothing changes.
#include <math.h>
#include <nvector/nvector_serial.h>
#include <stdlib.h>

#include "support/pool.h"
#include "support/vectors.h"

enum { N = 10, UNTOUCHED = 7 };

static void check_refused(const Call* call, const N_Vector* vectors, Pool* pool,
                          const char* cause) {
  Real results[MAX_OPERANDS];
  for (size_t j = 0; j < MAX_OPERANDS; j++) results[j] = UNTOUCHED;
  const SUNErrCode code = perform_directly(call, vectors, results);
  CHECK_REPORT(cause);

  const bool is_test = call->operation == INV_TEST || call->operation == CONSTR_MASK;
  if (call->operation >= FIRST_FUSED) {
    CHECK_NE(code, SUN_SUCCESS);
    CHECK_EQ(results[0], UNTOUCHED);
  } else if (call->results > 0)
    CHECK(is_test ? results[0] == 0 : isnan(results[0]));
  for (size_t k = 0; k < pool->count; k++) CHECK_RAMP(pool->vectors[k], UNTOUCHED, 0);
  CHECK_OK(Gnomon_GetFailure(pool->vectors[0]));
}

static Pool* new_untouched_pool(size_t count) {
  Pool* pool = new_pool(count, N, OWNED, &policies[0]);
  for (size_t k = 0; k < count; k++) fill_ramp(pool->vectors[k], UNTOUCHED, 0);
  return pool;
}

// `needs_company`: the operand is bad, or can be reported, only beside another.
static void check_everywhere(N_Vector bad, const char* cause, bool needs_company) {
  for (Operation operation = 0; operation < OPERATIONS; operation++) {
    const Call call = plan_call(operation, 2, 2, APART);
    if (needs_company && call.vectors == 1) continue;
    Pool* pool = new_untouched_pool(call.vectors);
    for (size_t place = 0; place < call.vectors; place++) {
      describe_case("%s, operand %zu", name_of(operation), place);
      N_Vector vectors[MAX_OPERANDS];
      for (size_t k = 0; k < call.vectors; k++) vectors[k] = k == place ? bad : pool->vectors[k];
      check_refused(&call, vectors, pool, cause);
    }
    free_pool(pool);
  }
  N_VDestroy(bad);
}

TEST(a_null_operand_is_refused) { check_everywhere(NULL, "is NULL", true); }

TEST(another_kind_of_vector_is_refused) {
  check_everywhere(N_VNew_Serial(N, sunctx), "is not a CUDA vector", false);
}

TEST(a_different_length_is_refused) {
  check_everywhere(new_ramp(N + 1, 0, 0), "has a different length", true);
}

TEST(a_vector_without_data_is_refused) {
  N_Vector x = N_VNew_Cuda(N, sunctx);
  check_everywhere(N_VCloneEmpty(x), "has no device array", false);
  DESTROY(x);
}

TEST(a_length_beyond_the_allocation_is_refused) {
  N_Vector x = N_VNew_Cuda(N - 1, sunctx);
  content_of(x)->length = N;
  check_everywhere(x, "is longer than the array", false);
}

TEST(a_count_of_zero_is_refused) {
  for (Operation operation = FIRST_FUSED; operation < OPERATIONS; operation++) {
    describe_case("%s", name_of(operation));
    Call call = plan_call(operation, 2, 2, APART);
    Pool* pool = new_untouched_pool(call.vectors);
    call.count = 0;
    check_refused(&call, pool->vectors, pool, "must be at least 1");
    free_pool(pool);
  }
}

TEST(a_bad_operand_beyond_the_first_launch_still_stops_everything) {
  const Operation long_ones[] = {SCALE_ARRAY, DOT_PROD_MULTI};
  for (size_t i = 0; i < COUNT_OF(long_ones); i++) {
    const Call call = plan_call(long_ones[i], 90, 1, APART);
    Pool* pool = new_untouched_pool(call.vectors - 1);
    check_refused(&call, pool->vectors, pool, "in step 90 of 90 is NULL");
    free_pool(pool);
  }
}

TEST(null_lists_are_refused) {
  N_Vector x = new_ramp(N, UNTOUCHED, 0);
  N_Vector* rows[] = {&x, NULL};
  Real c[] = {1, 1};
  CHECK_EQ(N_VLinearCombination_Cuda(1, NULL, &x, x), SUN_ERR_ARG_CORRUPT);
  CHECK_REPORT("N_VLinearCombination_Cuda: an array of vectors, coefficients or results is NULL");
  CHECK_EQ(N_VDotProdMulti_Cuda(1, x, &x, NULL), SUN_ERR_ARG_CORRUPT);
  CHECK_REPORT("is NULL");
  CHECK_EQ(N_VWrmsNormVectorArray_Cuda(1, NULL, &x, c), SUN_ERR_ARG_CORRUPT);
  CHECK_REPORT("is NULL");
  CHECK_EQ(N_VLinearCombinationVectorArray_Cuda(1, 2, c, rows, &x), SUN_ERR_ARG_CORRUPT);
  CHECK_REPORT("is NULL");
  CHECK_RAMP(x, UNTOUCHED, 0);
  DESTROY(x);
}

TEST(an_output_that_overlaps_an_input_in_part_is_refused) {
  N_Vector whole = new_ramp(N + 1, 1, 1);
  N_Vector x = N_VMake_Cuda(N, NULL, N_VGetDeviceArrayPointer(whole), sunctx);
  N_Vector z = N_VMake_Cuda(N, NULL, N_VGetDeviceArrayPointer(whole) + 1, sunctx);
  N_VScale(2, x, z);
  CHECK_REPORT("N_VScale_Cuda: the output overlaps an input");
  CHECK(!N_VInvTest(z, x));
  CHECK_REPORT("overlaps an input");
  CHECK_RAMP(whole, 1, 1);
  CHECK_EQ(N_VDotProd(x, z), 440);
  DESTROY(whole, x, z);
}

TEST(a_message_names_the_function_the_operand_and_the_lengths) {
  N_Vector x = new_ramp(3, 0, 0);
  N_Vector y = new_ramp(4, 0, 0);
  N_VProd(x, y, x);
  CHECK_REPORT("N_VProd_Cuda: the second input has a different length: 4, not 3");
  DESTROY(x, y);
}

TEST(functions_of_one_vector_refuse_another_kind) {
  N_Vector serial = N_VNew_Serial(N, sunctx);
  Real buffer[N];
  CHECK(!N_VClone_Cuda(serial) && !N_VGetDeviceArrayPointer_Cuda(serial));
  CHECK_EQ(N_VEnableFusedOps_Cuda(serial, SUNTRUE), SUN_ERR_ARG_WRONGTYPE);
  CHECK_EQ(N_VSetKernelExecPolicy_Cuda(serial, NULL, NULL), SUN_ERR_ARG_WRONGTYPE);
  CHECK_EQ(N_VBufPack_Cuda(serial, buffer), SUN_ERR_ARG_WRONGTYPE);
  CHECK_EQ(Gnomon_GetFailure(serial), SUN_ERR_ARG_WRONGTYPE);
  CHECK_EQ(Gnomon_GetVectorBackend(serial), GNOMON_BACKEND_UNSET);
  N_VSetHostArrayPointer_Cuda(buffer, serial);
  N_VDestroy_Cuda(serial);
  CHECK_REPORT("N_VDestroy_Cuda: the vector is not a CUDA vector");
  N_VDestroy(serial);
}
