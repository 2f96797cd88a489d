// Ordering. The emulator runs a stream only when something waits for it, so there a missing wait
// or event leaves stale values.
#include <math.h>

#include "support/pool.h"
#include "support/vectors.h"

enum { N = 5000 };

static N_Vector new_on(cudaStream_t stream, Real value) {
  N_Vector v = new_ramp(N, value, 0);
  CHECK_OK(Gnomon_SetStream(v, stream));
  return v;
}

// Waits for the vector's own stream alone.
static Real last_of(N_Vector v) {
  N_VCopyFromDevice_Cuda(v);
  return N_VGetArrayPointer(v)[N - 1];
}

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

TEST(an_operation_is_on_its_stream_when_the_call_returns) {
  cudaStream_t stream = new_stream();
  N_Vector x = new_on(stream, 1);
  const Real* array = N_VGetDeviceArrayPointer(x);
  Real last = 0;
  N_VScale(5, x, x);
  CHECK_OK(cudaMemcpyAsync(&last, array + N - 1, sizeof last, cudaMemcpyDefault, stream));
  CHECK_OK(cudaStreamSynchronize(stream));
  CHECK_EQ(last, 5);
  DESTROY(x);
  CHECK_OK(cudaStreamDestroy(stream));
}

TEST(a_copy_to_the_device_is_complete_on_return_for_every_stream) {
  cudaStream_t streams[] = {new_stream(), new_stream()};
  N_Vector x = new_on(streams[0], 1);
  Real last = 0;
  N_VGetArrayPointer(x)[N - 1] = 5;
  N_VCopyToDevice_Cuda(x);
  CHECK_OK(cudaMemcpyAsync(&last, N_VGetDeviceArrayPointer(x) + N - 1, sizeof last,
                           cudaMemcpyDefault, streams[1]));
  CHECK_EQ(cudaStreamSynchronize(streams[1]), cudaSuccess);
  CHECK_EQ(last, 5);
  DESTROY(x);
  for (size_t k = 0; k < COUNT_OF(streams); k++) CHECK_OK(cudaStreamDestroy(streams[k]));
}

TEST(streaming_and_reducing_on_different_streams_are_ordered) {
  cudaStream_t streams[] = {new_stream(), new_stream()};
  SUNCudaExecPolicy* streaming = Gnomon_NewThreadDirectPolicy(256, streams[0], sunctx);
  SUNCudaExecPolicy* reduction = Gnomon_NewBlockReducePolicy(256, 0, streams[1], sunctx);
  N_Vector x = new_ramp(N, 0, 0);
  CHECK_OK(N_VSetKernelExecPolicy_Cuda(x, streaming, reduction));
  N_VConst(4, x);
  CHECK_EQ(N_VL1Norm(x), 4 * N);
  CHECK(N_VInvTest(x, x));
  CHECK_EQ(last_of(x), (Real)0.25);
  DESTROY(x);
  Gnomon_FreePolicy(streaming);
  Gnomon_FreePolicy(reduction);
  for (size_t k = 0; k < COUNT_OF(streams); k++) CHECK_OK(cudaStreamDestroy(streams[k]));
}

TEST(operands_on_different_streams_are_ordered) {
  cudaStream_t streams[] = {new_stream(), new_stream(), new_stream()};
  N_Vector v[] = {new_on(streams[0], 1), new_on(streams[1], 0), new_on(streams[2], 0)};

  N_VConst(2, v[1]);  // a write before the read
  N_VLinearSum(1, v[0], 1, v[1], v[2]);
  N_VConst(9, v[1]);  // and one after it
  CHECK_EQ(last_of(v[1]), 9);
  CHECK_EQ(last_of(v[2]), 3);

  Real c[] = {1, 1, 1};
  N_VConst(20, v[2]);
  CHECK_OK(N_VLinearCombination(3, c, v, v[0]));
  N_VConst(0, v[2]);
  CHECK_EQ(last_of(v[2]), 0);
  CHECK_EQ(last_of(v[0]), 30);

  N_VConst(2, v[2]);
  CHECK_EQ(N_VDotProd(v[0], v[2]), 60 * N);
  DESTROY(v[0], v[1], v[2]);
  for (size_t k = 0; k < COUNT_OF(streams); k++) CHECK_OK(cudaStreamDestroy(streams[k]));
}

TEST(a_vector_may_move_with_work_pending_even_from_a_destroyed_stream) {
  N_Vector x = new_ramp(N, 1, 0);
  for (int move = 1; move <= 3; move++) {
    cudaStream_t stream = new_stream();
    CHECK_OK(Gnomon_SetStream(x, stream));
    CHECK_EQ(N_VMin(x), (Real)move);
    N_VAddConst(x, 1, x);
    CHECK_OK(cudaStreamDestroy(stream));
  }
  DESTROY(x);
}

TEST(a_helper_copies_on_its_queue_or_else_its_default) {
  cudaStream_t stream = new_stream();
  N_Vector x = new_on(stream, 0);
  SUNMemoryHelper helper = SUNMemoryHelper_Cuda(sunctx);
  SUNMemory device = content_of(x)->device_data;
  SUNMemory pinned = NULL;
  CHECK_OK(SUNMemoryHelper_Alloc(helper, &pinned, sizeof(Real), SUNMEMTYPE_PINNED, NULL));
  const Real* first = pinned->ptr;

  N_VConst(1, x);
  CHECK_OK(SUNMemoryHelper_CopyAsync(helper, pinned, device, sizeof(Real), &stream));
  CHECK_OK(cudaStreamSynchronize(stream));
  CHECK_EQ(*first, 1);

#if GNOMON_SUNDIALS_HAS_STRIDES_AND_QUEUES
  N_VConst(2, x);
  CHECK_OK(SUNMemoryHelper_SetDefaultQueue(helper, &stream));
  CHECK_OK(SUNMemoryHelper_Copy(helper, pinned, device, sizeof(Real), NULL));
  CHECK_EQ(*first, 2);
#endif

  CHECK_OK(SUNMemoryHelper_Dealloc(helper, pinned, NULL));
  CHECK_OK(SUNMemoryHelper_Destroy(helper));
  DESTROY(x);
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

TEST(pool_memory_is_ready_on_the_stream_that_a_vector_moves_to) {
  cudaStream_t streams[] = {new_stream(), new_stream()};
  SUNMemoryHelper first = Gnomon_NewPoolHelper(0, sunctx);
  SUNMemoryHelper helper = SUNMemoryHelper_Clone(first);
  N_Vector x = N_VNewWithMemHelp_Cuda(N, SUNFALSE, helper, sunctx);
  CHECK_OK(Gnomon_SetStream(x, streams[0]));
  N_VConst(1, x);
  CHECK_EQ(last_of(x), 1);
  CHECK_RAMP(x, 1, 0);
  N_Vector y = N_VClone(x);
  CHECK_OK(Gnomon_SetStream(y, streams[1]));
  N_VConst(2, y);
  CHECK_EQ(last_of(y), 2);
  CHECK_RAMP(y, 2, 0);
  DESTROY(x, y);
  CHECK_OK(SUNMemoryHelper_Destroy(first));
  CHECK_OK(SUNMemoryHelper_Destroy(helper));
  for (size_t k = 0; k < COUNT_OF(streams); k++) CHECK_OK(cudaStreamDestroy(streams[k]));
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

static N_Vector new_deferred_clone(cudaStream_t stream) {
  N_Vector root = new_on(stream, 0);
  CHECK_OK(Gnomon_SetDeferred(root, SUNTRUE));
  N_Vector clone = fill_ramp(N_VClone(root), 1, 0);
  DESTROY(root);
  return clone;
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
  N_VScale(2, x, x);
  CHECK_EQ(counter_of(x, GNOMON_COUNTER_LAUNCHES), 1);
  CHECK_EQ(N_VMin(x), 2);
  DESTROY(x);
}

TEST(a_vector_may_move_to_a_new_stream_with_the_handle_of_its_destroyed_one) {
  for (int by_policy = 0; by_policy < 2; by_policy++) {
    cudaStream_t first = new_stream();
    N_Vector root = new_on(first, 1);
    N_Vector x = N_VClone(root);
    N_VConst(2, x);
    CHECK_OK(cudaStreamDestroy(first));
    cudaStream_t second = new_stream();
#ifdef GNOMON_EMULATED
    CHECK_SAME(second, first);
#endif
    SUNCudaExecPolicy* policy = Gnomon_NewThreadDirectPolicy(256, second, sunctx);
    CHECK_OK(by_policy ? N_VSetKernelExecPolicy_Cuda(x, policy, policy)
                       : Gnomon_SetStream(x, second));
    CHECK_EQ(last_of(x), 2);
    Gnomon_FreePolicy(policy);
    DESTROY(root, x);
    CHECK_OK(cudaStreamDestroy(second));
  }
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

TEST(the_generic_getter_of_a_managed_vector_waits_unless_its_stream_is_captured) {
  cudaStream_t stream = new_stream();
  N_Vector x = N_VNewManaged_Cuda(N, sunctx);
  CHECK_OK(Gnomon_SetStream(x, stream));
  N_VConst(2, x);
  const Real* values = N_VGetArrayPointer(x);
  CHECK_EQ(values[N - 1], 2);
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
