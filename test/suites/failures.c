// CUDA calls that fail, and the sticky error that they set.
#include <emulator.h>
#include <math.h>

#include "support/batch.h"
#include "support/pool.h"
#include "support/vectors.h"

static void fail_next(EmulatedKind kind) {
  emulator_state()->fail_at[kind] = emulator_state()->count[kind] + 1;
}

TEST(a_failed_launch_of_any_operation_sets_the_sticky_error_until_cleared) {
  Pool* pool = new_pool(6, 100, OWNED, &policies[0]);
  N_Vector bystander = pool->vectors[5];
  for (Operation operation = 0; operation < OPERATIONS; operation++) {
    describe_case("%s", name_of(operation));
    const Call call = plan_call(operation, 2, 2, AT_RANDOM);
    Real results[MAX_OPERANDS] = {0};
    fill_ramp(bystander, 1, 0);
    fail_next(EMULATED_LAUNCH);
    CHECK_EQ((perform(&call, pool->vectors, results) != SUN_SUCCESS), (operation >= FIRST_FUSED));
    CHECK_REPORT("the kernel launch failed (cudaErrorLaunchOutOfResources");
    for (size_t j = 0; j < call.results; j++)
      CHECK(call.operands[Z] > 0 ? results[j] == 0 : isnan(results[j]));

    CHECK_EQ(Gnomon_GetFailure(bystander), SUN_ERR_EXT_FAIL);
    CHECK_NAN(N_VL1Norm(bystander));
    CHECK_REPORT("N_VL1Norm_Cuda: the values cannot be trusted");
    CHECK_OK(Gnomon_ClearFailure(bystander));
    CHECK_EQ(N_VL1Norm(bystander), 100);
  }
  free_pool(pool);
}

TEST(a_failed_launch_of_a_matrix_product_sets_the_sticky_error) {
  const Batch batch = new_batch(4, 5, GNOMON_ORDER_BY_CELL);
  fail_next(EMULATED_LAUNCH);
  CHECK_EQ(SUNMatMatvec(batch.A, batch.b, batch.x), SUN_ERR_EXT_FAIL);
  CHECK_REPORT("SUNMatMatvec: the kernel launch failed");
  CHECK_EQ(Gnomon_GetFailure(batch.x), SUN_ERR_EXT_FAIL);
  free_batch(&batch);
}

TEST(copies_and_packs_report_the_sticky_error_again) {
  N_Vector x = new_ramp(1, 5, 0);
  fail_next(EMULATED_COPY);
  N_VCopyToDevice_Cuda(x);
  CHECK_REPORT("N_VCopyToDevice_Cuda: the memory helper could not copy");
  N_VCopyFromDevice_Cuda(x);
  CHECK_REPORT("cannot be trusted");
  Real packed = 0;
  CHECK_NE(N_VBufPack(x, &packed), SUN_SUCCESS);
  CHECK_EQ(packed, 5);
  CHECK_REPORT("cannot be trusted");
  DESTROY(x);
}

TEST(the_sticky_error_follows_the_data_into_other_contexts) {
  N_Vector failed = new_ramp(9, 1, 0);
  N_Vector input = new_ramp(9, 1, 0);
  N_Vector output = new_ramp(9, 1, 0);
  fail_next(EMULATED_LAUNCH);
  N_VConst(2, failed);
  N_VProd(input, failed, output);
  CHECK_NAN(N_VDotProd(input, failed));
  CHECK_NE(Gnomon_GetFailure(output), SUN_SUCCESS);
  CHECK_OK(Gnomon_GetFailure(input));
  CHECK_REPORT("N_VConst_Cuda");
  DESTROY(failed, input, output);
}

TEST(a_fault_ends_the_wait_and_cannot_be_cleared) {
  N_Vector x = new_ramp(3 * TILE, 1, 0);
  CHECK_EQ(N_VMin(x), 1);
  fail_next(EMULATED_KERNEL_RUN);
  CHECK_NAN(N_VMin(x));
  CHECK_REPORT("N_VMin_Cuda: the device failed while the result was awaited (cudaErrorIllegalAddr");
  CHECK_NE(Gnomon_ClearFailure(x), SUN_SUCCESS);
  CHECK_NE(Gnomon_GetFailure(x), SUN_SUCCESS);
  DESTROY(x);
  CHECK_REPORT("cudaErrorIllegalAddress");
}

TEST(get_failure_finds_a_fault_after_the_last_reduction) {
  N_Vector x = new_ramp(9, 1, 0);
  fail_next(EMULATED_KERNEL_RUN);
  N_VScale(2, x, x);
  CHECK(!take_reports());
  CHECK_EQ(Gnomon_GetFailure(x), SUN_ERR_EXT_FAIL);
  DESTROY(x);
  CHECK_REPORT("Gnomon_GetFailure");
}

TEST(a_failed_event_stops_the_call) {
  cudaStream_t stream = new_stream();
  N_Vector x = new_ramp(9, 1, 0);
  N_Vector z = new_ramp(9, 5, 0);
  CHECK_OK(Gnomon_SetStream(z, stream));
  fail_next(EMULATED_EVENT);
  N_VScale(2, x, z);
  CHECK_REPORT("cannot order the operands' streams");
  CHECK_RAMP(z, 5, 0);
  CHECK_NE(Gnomon_GetFailure(z), SUN_SUCCESS);
  DESTROY(x, z);
  CHECK_OK(cudaStreamDestroy(stream));
}

TEST(a_constructor_without_memory_returns_null) {
  fail_next(EMULATED_ALLOCATION);
  CHECK(!N_VNew_Cuda(9, sunctx));
  CHECK_REPORT("N_VNew_Cuda: the memory helper could not allocate device memory");
}

TEST(a_vector_with_a_sticky_error_can_be_cloned_into_an_array) {
  N_Vector x = new_ramp(9, 1, 0);
  fail_next(EMULATED_LAUNCH);
  N_VConst(2, x);
  N_Vector* clones = N_VCloneVectorArray(2, x);
  CHECK(clones);
  CHECK_NAN(N_VMin(clones[1]));
  CHECK_REPORT("cannot be trusted");
  N_VDestroyVectorArray(clones, 2);
  DESTROY(x);
}

TEST(a_failed_flush_is_reported_by_its_call_and_sets_the_sticky_error) {
  Pool* pool = new_pool(2, 9, OWNED, &policies[0]);
  N_Vector* v = pool->vectors;
  N_Vector stranger = new_ramp(9, 1, 0);
  defer_pool(pool, true);
  const char* flushers[] = {"Gnomon_Flush: the kernel launch",
                            "Gnomon_BorrowDeviceArray: the kernel launch",
                            "N_VMin_Cuda: the kernel launch", "N_VScale_Cuda: the kernel launch"};
  for (size_t k = 0; k < COUNT_OF(flushers); k++) {
    fail_next(EMULATED_LAUNCH);
    N_VConst(1, v[0]);
    N_VScale(2, v[0], v[1]);
    CHECK(!take_reports());
    if (k == 0) CHECK_EQ(Gnomon_Flush(v[0]), SUN_ERR_EXT_FAIL);
    if (k == 1) CHECK(Gnomon_BorrowDeviceArray(v[0]));
    if (k == 2) CHECK_NAN(N_VMin(v[1]));
    if (k == 3) N_VScale(2, v[1], stranger);
    CHECK_REPORT(flushers[k]);
    CHECK_NE(Gnomon_GetFailure(v[1]), SUN_SUCCESS);
    CHECK_OK(Gnomon_ClearFailure(v[1]));
    CHECK_EQ((Gnomon_GetFailure(stranger) != SUN_SUCCESS), (k == 3));
  }
  DESTROY(stranger);
  free_pool(pool);
}

// Whether every step went well. Anything else must have been reported.
static bool request_and_scatter(N_Vector x, const sunindextype* index, size_t count) {
  enum { RESULTS = 33 };
  N_Vector list[RESULTS];
  Real norms[RESULTS] = {0};
  for (size_t j = 0; j < RESULTS; j++) list[j] = x;
  GnomonRequest request = NULL;
  if (Gnomon_BeginReductions(GNOMON_MAX_NORM, RESULTS, list, NULL, NULL, &request) != 0)
    return false;
  const SUNErrCode code = Gnomon_WaitRequest(&request, norms);
  CHECK(code == SUN_SUCCESS ? norms[RESULTS - 1] == 1 : isnan(norms[0]));
  const Real* zeros = (const Real*)index;
  return code == SUN_SUCCESS &&
         Gnomon_ScatterAdd(count, index, zeros, x, GNOMON_SCATTER_COPIES) == 0 &&
         Gnomon_GetFailure(x) == SUN_SUCCESS;
}

TEST(requests_and_scatters_report_every_failure_and_leak_nothing) {
  enum { COUNT = 16384 };
  void* zeros = NULL;
  CHECK_OK(cudaMalloc(&zeros, COUNT * sizeof(double)));
  CHECK_OK(cudaMemsetAsync(zeros, 0, COUNT * sizeof(double), NULL));
  for (EmulatedKind kind = 0; kind < EMULATED_KINDS; kind++) {
    bool fired = true;
    for (size_t delay = 1; fired; delay++) {
      describe_case("kind %d, number %zu", (int)kind, delay);
      N_Vector x = new_ramp(3, 1, 0);
      EmulatorState* state = emulator_state();
      const size_t fatal = state->fail_at[kind] = state->count[kind] + delay;
      const bool went_well = request_and_scatter(x, zeros, COUNT);
      fired = state->count[kind] >= fatal;
      CHECK(take_reports() || (went_well && !fired));
      emulator_reset();
      DESTROY(x);
    }
  }
  CHECK_OK(cudaFree(zeros));
}

TEST(a_failed_wait_for_a_result_waits_for_the_device_before_freeing_its_workspace) {
  SUNMemoryHelper helper = Gnomon_NewPoolHelper(0, sunctx);  // whose frees wait for nothing
  N_Vector x = N_VNewWithMemHelp_Cuda(100, SUNFALSE, helper, sunctx);
  emulator_state()->device_flags = cudaDeviceScheduleBlockingSync;
  N_VConst(1, x);
  CHECK_EQ(N_VMin(x), 1);
  const EmulatorState before = *emulator_state();
  fail_next(EMULATED_SYNCHRONIZE);
  CHECK_NAN(N_VMin(x));
  CHECK_REPORT("the device failed while the result was awaited");
  CHECK_EQ(emulator_state()->device_stalls, before.device_stalls + 1);
  CHECK_EQ(emulator_state()->count[EMULATED_ALLOCATION], before.count[EMULATED_ALLOCATION]);
  DESTROY(x);
  CHECK_OK(SUNMemoryHelper_Destroy(helper));
}

TEST(ordinary_host_memory_is_refused_on_a_device_that_cannot_use_its_address) {
  Real column[] = {5, 5, 5};
  N_Vector x = N_VNewManaged_Cuda(3, sunctx);
  N_VSetArrayPointer(column, x);
  emulator_state()->reaches_registered_memory = false;
  N_VConst(1, x);
  CHECK_REPORT("ordinary host memory, which this device cannot use");
  CHECK_EQ(column[0], 5);
  CHECK_NE(Gnomon_GetFailure(x), SUN_SUCCESS);
  emulator_state()->reaches_registered_memory = true;
  N_VConst(1, x);
  CHECK_EQ(column[0], 1);
  DESTROY(x);
}

TEST(asking_on_stream_zero_while_a_blocking_stream_is_captured_causes_no_failure) {
  cudaStream_t stream = NULL;
  cudaGraph_t graph = NULL;
  CHECK_OK(cudaStreamCreateWithFlags(&stream, cudaStreamDefault));
  Pool* pool = new_pool(1, 100, OWNED, &policies[0]);
  N_Vector x = pool->vectors[0];
  defer_pool(pool, true);
  fill_ramp(x, 1, 0);
  CHECK_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  CHECK_OK(Gnomon_GetFailure(x));
  CHECK(N_VGetDeviceArrayPointer(x));
  CHECK_OK(cudaStreamEndCapture(stream, &graph));
  CHECK_EQ(N_VMin(x), 1);
  free_pool(pool);
  CHECK_OK(cudaGraphDestroy(graph));
  CHECK_OK(cudaStreamDestroy(stream));
}
