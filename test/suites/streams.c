// Streams as settings, graph capture, and the memory pool.
#include <math.h>

#include "support/pool.h"
#include "support/streams.h"

TEST(the_default_is_stream_zero_and_clones_inherit_another) {
  cudaStream_t stream = new_stream();
  cudaStream_t seen = stream;
  N_Vector x = N_VNew_Cuda(N, sunctx);
  CHECK_OK(Gnomon_GetStream(x, &seen));
  CHECK(seen == NULL);
  CHECK_OK(Gnomon_SetStream(x, stream));
  N_Vector y = N_VClone(x);
  CHECK_OK(Gnomon_GetStream(y, &seen));
  CHECK_SAME(seen, stream);
  DESTROY(x, y);
  CHECK_OK(cudaStreamDestroy(stream));
}

// Ends the stream's capture.
static void replay_twice(cudaStream_t stream) {
  cudaGraph_t graph = NULL;
  cudaGraphExec_t runnable = NULL;
  CHECK_OK(cudaStreamEndCapture(stream, &graph));
  CHECK_OK(cudaGraphInstantiateWithFlags(&runnable, graph, 0));
  for (int launch = 0; launch < 2; launch++) CHECK_OK(cudaGraphLaunch(runnable, stream));
  CHECK_OK(cudaGraphExecDestroy(runnable));
  CHECK_OK(cudaGraphDestroy(graph));
}

TEST(a_reduction_under_capture_is_refused_and_does_no_harm) {
  cudaStream_t stream = new_stream();
  N_Vector v[] = {new_on(stream, 1), new_on(stream, 0)};
  Real c[] = {2, 1};
  CHECK_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  N_VAddConst(v[1], 1, v[1]);
  CHECK_NAN(N_VMaxNorm(v[0]));
  CHECK_REPORT("N_VMaxNorm_Cuda: a reduction cannot be captured");
  CHECK_OK(N_VLinearCombination(2, c, v, v[0]));
  c[0] = 99;  // the call has kept its own copy
  replay_twice(stream);
  CHECK_EQ(N_VMaxNorm(v[0]), 8);
  DESTROY(v[0], v[1]);
  CHECK_OK(cudaStreamDestroy(stream));
}

TEST(the_pool_helper_only_ever_raises_what_the_pool_keeps) {
  int device = 0;
  cudaMemPool_t pool = NULL;
  uint64_t kept = 0;
  CHECK_OK(cudaGetDevice(&device));
  CHECK_OK(cudaDeviceGetMemPool(&pool, device));
  CHECK_OK(SUNMemoryHelper_Destroy(Gnomon_NewPoolHelper(5000, sunctx)));
  CHECK_OK(SUNMemoryHelper_Destroy(Gnomon_NewPoolHelper(100, sunctx)));
  CHECK_OK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept));
  CHECK_EQ(kept, 5000);
}

TEST(every_writing_operation_can_be_captured) {
  cudaStream_t stream = new_stream();
  Pool* captured = new_pool(5, 300, OWNED, &policies[0]);
  Pool* direct = new_pool(5, 300, OWNED, &policies[0]);
  for (size_t k = 0; k < captured->count; k++)
    CHECK_OK(Gnomon_SetStream(captured->vectors[k], stream));
  for (Operation operation = 0; operation < OPERATIONS; operation++) {
    const Call call = plan_call(operation, 3, 2, AT_RANDOM);
    if (call.results > 0) continue;
    describe_case("%s", name_of(operation));
    fill_at_random(direct, ORDINARY);
    copy_pool(direct, captured);
    CHECK_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    CHECK_OK(perform(&call, captured->vectors, NULL));
    replay_twice(stream);
    for (int launch = 0; launch < 2; launch++) CHECK_OK(perform(&call, direct->vectors, NULL));
    check_same_values(captured, direct);
  }
  free_pool(captured);
  free_pool(direct);
  CHECK_OK(cudaStreamDestroy(stream));
}

TEST(queued_work_is_captured_by_a_flush_or_a_refused_reduction) {
  cudaStream_t stream = new_stream();
  N_Vector x = new_deferred_clone(stream);
  CHECK_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  N_VAddConst(x, 1, x);
  N_VScale(2, x, x);
  CHECK_NAN(N_VMin(x));
  CHECK_REPORT("cannot be captured");
  N_VAddConst(x, 1, x);
  CHECK_OK(Gnomon_Flush(x));
  replay_twice(stream);
  CHECK_EQ(N_VMin(x), 13);
  DESTROY(x);
  CHECK_OK(cudaStreamDestroy(stream));
}

TEST(nothing_is_deferred_on_the_per_thread_stream) {
  N_Vector x = new_deferred_clone(cudaStreamPerThread);
  const uint64_t launches = counter_of(x, GNOMON_COUNTER_LAUNCHES);
  N_VScale(2, x, x);
  CHECK_EQ(counter_of(x, GNOMON_COUNTER_LAUNCHES), launches + 1);
  CHECK_EQ(N_VMin(x), 2);
  DESTROY(x);
}

// Every kind of call that allocates, frees or waits.
static void live_a_whole_life(SUNMemoryHelper helper, sunbooleantype managed,
                              const cudaStream_t* streams) {
  N_Vector x = N_VNewWithMemHelp_Cuda(N, managed, helper, sunctx);
  CHECK_OK(Gnomon_SetStream(x, streams[0]));
  N_VConst(2, x);
  CHECK_OK(Gnomon_SetStream(x, streams[1]));
  N_Vector y = N_VClone(x);
  N_VScale(2, x, y);
  CHECK_EQ(last_of(y), 4);
  N_VCopyToDevice_Cuda(y);
  GnomonRequest request = NULL;
  Real result = 0;
  CHECK_OK(Gnomon_BeginReduction(GNOMON_MIN, x, NULL, NULL, &request));
  CHECK_EQ(N_VMin(y), 4);
  CHECK_OK(Gnomon_GetFailure(y));
  DESTROY(x, y);
  for (sunbooleantype done = SUNFALSE; !done;)
    CHECK_OK(Gnomon_TestRequest(&request, &done, &result));
  CHECK_EQ(result, 2);

  SUNMemory pinned = NULL;
  CHECK_OK(SUNMemoryHelper_Alloc(helper, &pinned, sizeof(Real), SUNMEMTYPE_PINNED, NULL));
  CHECK_OK(SUNMemoryHelper_Dealloc(helper, pinned, NULL));
  CHECK_OK(SUNMemoryHelper_Destroy(helper));
}

TEST(a_global_capture_of_another_stream_is_left_intact) {
  cudaStream_t streams[] = {new_stream(), new_stream(), new_stream()};
  N_Vector captured = new_on(streams[2], 1);
  CHECK_OK(cudaStreamBeginCapture(streams[2], cudaStreamCaptureModeGlobal));
  N_VScale(3, captured, captured);
  live_a_whole_life(SUNMemoryHelper_Cuda(sunctx), SUNFALSE, streams);
  live_a_whole_life(SUNMemoryHelper_Cuda(sunctx), SUNTRUE, streams);
  live_a_whole_life(Gnomon_NewPoolHelper(0, sunctx), SUNFALSE, streams);

  enum cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  CHECK_OK(cudaThreadExchangeStreamCaptureMode(&mode));
  CHECK_EQ(mode, cudaStreamCaptureModeGlobal);
  replay_twice(streams[2]);
  CHECK_EQ(N_VMin(captured), 9);
  DESTROY(captured);
  for (size_t k = 0; k < COUNT_OF(streams); k++) CHECK_OK(cudaStreamDestroy(streams[k]));
}

TEST(a_pool_helper_may_outlive_a_device_reset) {
  SUNMemoryHelper helper = Gnomon_NewPoolHelper(0, sunctx);
  for (int round = 0; round < 3; round++) {
    N_Vector x = N_VNewWithMemHelp_Cuda(N, SUNFALSE, helper, sunctx);
    N_VConst(1, x);
    CHECK_EQ(N_VL1Norm(x), N);
    DESTROY(x);
    CHECK_OK(cudaDeviceReset());
  }
  CHECK_OK(SUNMemoryHelper_Destroy(helper));
}

ORDERING_TEST(the_generic_getter_of_a_managed_vector_waits_unless_its_stream_is_captured) {
  cudaStream_t stream = new_stream();
  N_Vector x = N_VNewManaged_Cuda(N, sunctx);
  CHECK_OK(Gnomon_SetStream(x, stream));
  keep_busy(stream);
  N_VConst(2, x);
  const Real* values = N_VGetArrayPointer(x);
  CHECK_EQ(values[N - 1], 2);
  keep_busy(stream);
  N_VScale(2, x, x);
  CHECK_EQ(values[N - 1], 4);

  CHECK_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  CHECK_SAME(N_VGetArrayPointer(x), values);
  N_VScale(2, x, x);
  replay_twice(stream);
  CHECK_EQ(N_VMin(x), 16);
  DESTROY(x);
  CHECK_OK(cudaStreamDestroy(stream));
}

TEST(asking_for_a_failure_under_capture_causes_none) {
  cudaStream_t stream = new_stream();
  N_Vector x = new_deferred_clone(stream);
  CHECK_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  N_VScale(3, x, x);
  CHECK_OK(Gnomon_GetFailure(x));
  CHECK_OK(Gnomon_ClearFailure(x));
  CHECK(N_VGetDeviceArrayPointer(x));
  replay_twice(stream);
  CHECK_EQ(N_VMin(x), 9);
  DESTROY(x);
  CHECK_OK(cudaStreamDestroy(stream));
}
