// Every kind of bad operand, in every place of every operation: reported, and nothing changes.
#include <math.h>
#include <nvector/nvector_serial.h>
#include <stdlib.h>

#include "support/pool.h"
#include "support/vectors.h"

enum { N = 10, UNTOUCHED = 7 };

// Whether one of the pool's vectors is among the call's outputs.
static bool writes_to(const Call* call, const N_Vector* vectors, const Pool* pool) {
  for (size_t j = 0; j < call->operands[Z]; j++) {
    const size_t place = call->place[Z][j];
    if (place < pool->count && vectors[place] == pool->vectors[place]) return true;
  }
  return false;
}

static void check_refused(const Call* call, const N_Vector* vectors, Pool* pool, const char* cause,
                          bool sticks) {
  Real results[MAX_OPERANDS];
  for (size_t j = 0; j < MAX_OPERANDS; j++) results[j] = UNTOUCHED;
  const SUNErrCode code = perform_directly(call, vectors, results);
  CHECK_REPORT(cause);

  const bool is_test = call->operation == INV_TEST || call->operation == CONSTR_MASK;
  if (call->operation >= FIRST_FUSED) {
    CHECK_NE(code, SUN_SUCCESS);
    CHECK_EQ(results[0], UNTOUCHED);
  } else if (call->results > 0) {
    CHECK_BITS(results[0], is_test ? 0 : (Real)NAN);
  }
  for (size_t k = 0; k < pool->count; k++) CHECK_RAMP(pool->vectors[k], UNTOUCHED, 0);
  CHECK_EQ(Gnomon_GetFailure(pool->vectors[0]) != SUN_SUCCESS, sticks);
  CHECK_OK(Gnomon_ClearFailure(pool->vectors[0]));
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
      check_refused(&call, vectors, pool, cause, writes_to(&call, vectors, pool));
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
  check_everywhere(new_ramp(N - 1, 0, 0), "has a different length", true);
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

// The lists hold a pointer that cannot be read. Without a vector there is no SUNContext to report
// to.
TEST(a_count_under_one_is_refused_before_any_list_is_read) {
  N_Vector x = new_ramp(N, UNTOUCHED, 0);
  N_Vector unfilled[] = {(N_Vector)sizeof(Real)};  // NOLINT(performance-no-int-to-ptr)
  N_Vector* table[] = {unfilled};
  Real c[] = {1};
  GnomonRequest request = NULL;
  for (int count = -1; count <= 0; count++) {
    const SUNErrCode codes[] = {
        N_VLinearSumVectorArray_Cuda(count, 1, unfilled, 1, unfilled, unfilled),
        N_VScaleVectorArray_Cuda(count, c, unfilled, unfilled),
        N_VConstVectorArray_Cuda(count, 1, unfilled),
        N_VWrmsNormVectorArray_Cuda(count, unfilled, unfilled, c),
        N_VScaleAddMultiVectorArray_Cuda(count, 1, c, unfilled, table, table),
        N_VLinearCombinationVectorArray_Cuda(count, 1, c, table, unfilled),
        Gnomon_BeginReductions(GNOMON_MAX_NORM, count, unfilled, NULL, NULL, &request)};
    for (size_t k = 0; k < COUNT_OF(codes); k++) CHECK_EQ(codes[k], SUN_ERR_ARG_OUTOFRANGE);
    CHECK_PRINTED("a count must be at least 1");

    CHECK_EQ(N_VScaleAddMulti_Cuda(count, c, x, unfilled, unfilled), SUN_ERR_ARG_OUTOFRANGE);
    CHECK_EQ(N_VDotProdMulti_Cuda(count, x, unfilled, c), SUN_ERR_ARG_OUTOFRANGE);
    CHECK_EQ(N_VWrmsNormMaskVectorArray_Cuda(count, unfilled, unfilled, x, c),
             SUN_ERR_ARG_OUTOFRANGE);
    CHECK_OK(Gnomon_GetFailure(x));
    CHECK_EQ(N_VLinearCombination_Cuda(count, c, unfilled, x), SUN_ERR_ARG_OUTOFRANGE);
    CHECK_REPORT("a count must be at least 1");
    CHECK_EQ(Gnomon_GetFailure(x), SUN_ERR_ARG_OUTOFRANGE);
    CHECK_OK(Gnomon_ClearFailure(x));
  }
  CHECK_RAMP(x, UNTOUCHED, 0);
  DESTROY(x);
}

// As IDAS does for its quadrature sensitivities.
TEST(the_second_input_of_an_operation_that_writes_may_be_longer) {
  for (int deferred = 0; deferred < 2; deferred++) {
    N_Vector root = new_ramp(3, 0, 0);
    CHECK_OK(Gnomon_SetDeferred(root, deferred));
    N_Vector x = fill_ramp(N_VClone(root), 2, 0);
    N_Vector z = N_VClone(root);
    N_Vector y = N_VClone(root);
    content_of(x)->length = content_of(z)->length = 2;
    N_VScale(1, fill_ramp(root, 1, 1), y);
    N_VLinearSum(1, x, 1, y, z);
    CHECK_RAMP(z, 3, 1);
    N_VProd(x, y, z);
    CHECK_RAMP(z, 2, 2);
    CHECK_OK(N_VLinearSumVectorArray(1, 0, &x, 3, &y, &z));
    CHECK_RAMP(z, 3, 3);
    CHECK_RAMP(y, 1, 1);
    CHECK_NAN(N_VDotProd(x, y));
    CHECK_REPORT("the second input has a different length: 3, not 2");
    DESTROY(root, x, y, z);
  }
}

TEST(a_refusal_sets_the_sticky_error_of_the_output_and_not_of_the_inputs) {
  N_Vector x = new_ramp(N, 1, 0);
  N_Vector z = new_ramp(N - 1, 1, 0);
  N_Vector clone = fill_ramp(N_VClone(z), 1, 0);
  N_VScale(2, x, z);
  CHECK_REPORT("has a different length");
  CHECK_EQ(N_VL1Norm(x), N);
  CHECK_NAN(N_VL1Norm(clone));
  CHECK_REPORT("cannot be trusted");
  DESTROY(x, z, clone);
}

TEST(a_refused_transfer_or_request_sets_the_sticky_error_if_it_should_have_written) {
  N_Vector x = new_ramp(N, 1, 0);
  CHECK_EQ(N_VBufPack(x, NULL), SUN_ERR_ARG_CORRUPT);
  CHECK_OK(Gnomon_GetFailure(x));
  CHECK_EQ(N_VBufUnpack(x, NULL), SUN_ERR_ARG_CORRUPT);
  CHECK_EQ(Gnomon_GetFailure(x), SUN_ERR_ARG_CORRUPT);
  CHECK_OK(Gnomon_ClearFailure(x));

  CHECK_EQ(Gnomon_BeginReduction(GNOMON_INV_TEST, x, x, NULL, NULL), SUN_ERR_ARG_CORRUPT);
  CHECK_EQ(Gnomon_GetFailure(x), SUN_ERR_ARG_CORRUPT);
  CHECK_OK(Gnomon_ClearFailure(x));

  N_Vector empty = N_VCloneEmpty(x);
  N_VCopyFromDevice_Cuda(empty);
  CHECK_OK(Gnomon_GetFailure(x));
  N_VCopyToDevice_Cuda(empty);
  CHECK_EQ(Gnomon_GetFailure(x), SUN_ERR_ARG_CORRUPT);
  CHECK_REPORT("N_VCopyToDevice_Cuda: the vector has no device array");
  DESTROY(x, empty);
}

TEST(a_bad_operand_beyond_the_first_launch_still_stops_everything) {
  const Operation long_ones[] = {SCALE_ARRAY, DOT_PROD_MULTI};
  for (size_t i = 0; i < COUNT_OF(long_ones); i++) {
    const Call call = plan_call(long_ones[i], 90, 1, APART);
    Pool* pool = new_untouched_pool(call.vectors - 1);
    check_refused(&call, pool->vectors, pool, "in step 90 of 90 is NULL", call.results == 0);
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
  CHECK_OK(Gnomon_ClearFailure(x));
  CHECK_OK(Gnomon_ClearFailure(z));
  CHECK_EQ(N_VDotProd(x, z), 440);
  DESTROY(whole, x, z);
}

TEST(a_message_names_the_function_the_operand_and_the_lengths) {
  N_Vector x = new_ramp(3, 0, 0);
  N_Vector y = new_ramp(4, 0, 0);
  N_VProd(y, x, y);
  CHECK_REPORT("N_VProd_Cuda: the second input has a different length: 3, not 4");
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
