// Waits and events. In each test a kernel spins in front of the work that must come first, so that
// a missing wait or event leaves stale values on a card too.
#include "support/streams.h"

static void destroy_streams(const cudaStream_t* streams, size_t count) {
  for (size_t k = 0; k < count; k++) CHECK_OK(cudaStreamDestroy(streams[k]));
}

ORDERING_TEST(an_operation_is_on_its_stream_when_the_call_returns) {
  cudaStream_t stream = new_stream();
  N_Vector x = new_on(stream, 1);
  const Real* array = N_VGetDeviceArrayPointer(x);
  keep_busy(NULL);  // where the operation would be by mistake
  N_VScale(5, x, x);
  CHECK_EQ(last_in(array, stream), 5);
  DESTROY(x);
  CHECK_OK(cudaStreamDestroy(stream));
}

ORDERING_TEST(copies_and_reductions_are_complete_on_return_for_every_stream) {
  cudaStream_t streams[] = {new_stream(), new_stream()};
  N_Vector x = new_on(streams[0], 1);
  N_Vector y = new_on(streams[0], 1);
  const Real* array = N_VGetDeviceArrayPointer(x);
  N_VGetArrayPointer(x)[N - 1] = 5;
  keep_busy(streams[0]);
  N_VCopyToDevice_Cuda(x);
  CHECK_EQ(last_in(array, streams[1]), 5);

  keep_busy(streams[0]);
  N_VConst(6, x);
  CHECK_EQ(N_VMin(y), 1);
  CHECK_EQ(last_in(array, streams[1]), 6);

  keep_busy(streams[0]);
  N_VConst(7, x);
  CHECK_OK(Gnomon_GetFailure(x));
  CHECK_EQ(last_in(array, streams[1]), 7);
  DESTROY(x, y);
  destroy_streams(streams, COUNT_OF(streams));
}

ORDERING_TEST(streaming_and_reducing_on_different_streams_are_ordered) {
  cudaStream_t streams[] = {new_stream(), new_stream()};
  SUNCudaExecPolicy* streaming = Gnomon_NewThreadDirectPolicy(256, streams[0], sunctx);
  SUNCudaExecPolicy* reduction = Gnomon_NewBlockReducePolicy(256, 0, streams[1], sunctx);
  N_Vector x = new_on(NULL, 0);
  CHECK_OK(N_VSetKernelExecPolicy_Cuda(x, streaming, reduction));
  keep_busy(streams[0]);
  N_VConst(4, x);
  CHECK_EQ(N_VL1Norm(x), 4 * N);
  keep_busy(streams[1]);
  CHECK(N_VInvTest(x, x));
  CHECK_EQ(last_of(x), (Real)0.25);
  DESTROY(x);
  Gnomon_FreePolicy(streaming);
  Gnomon_FreePolicy(reduction);
  destroy_streams(streams, COUNT_OF(streams));
}

ORDERING_TEST(a_call_follows_earlier_work_on_each_operands_stream) {
  cudaStream_t streams[] = {new_stream(), new_stream(), new_stream()};
  N_Vector v[] = {new_on(streams[0], 1), new_on(streams[1], 0), new_on(streams[2], 0)};
  keep_busy(streams[1]);
  N_VConst(2, v[1]);
  N_VLinearSum(1, v[0], 1, v[1], v[0]);
  CHECK_EQ(last_of(v[0]), 3);

  keep_busy(streams[2]);
  N_VConst(20, v[2]);
  CHECK_OK(N_VLinearCombination(3, (Real[]){1, 1, 1}, v, v[0]));
  CHECK_EQ(last_of(v[0]), 25);

  keep_busy(streams[2]);
  N_VConst(2, v[2]);
  CHECK_EQ(N_VDotProd(v[0], v[2]), 50 * N);
  DESTROY(v[0], v[1], v[2]);
  destroy_streams(streams, COUNT_OF(streams));
}

ORDERING_TEST(later_work_on_each_operands_stream_follows_a_call) {
  cudaStream_t streams[] = {new_stream(), new_stream(), new_stream()};
  N_Vector v[] = {new_on(streams[0], 1), new_on(streams[1], 2), new_on(streams[2], 0)};
  keep_busy(streams[0]);
  N_VLinearSum(1, v[0], 1, v[1], v[2]);
  N_VConst(9, v[1]);
  CHECK_EQ(last_of(v[1]), 9);
  CHECK_EQ(last_of(v[2]), 3);
  DESTROY(v[0], v[1], v[2]);
  destroy_streams(streams, COUNT_OF(streams));
}

// After the first move this relies on cudaFree waiting for every stream, which CUDA does not
// promise. See gn_wait_for_device_beside_captures.
ORDERING_TEST(a_vector_may_move_with_work_pending_even_from_a_destroyed_stream) {
  N_Vector x = new_on(NULL, 0);
  keep_busy(NULL);
  N_VConst(1, x);
  for (int move = 1; move <= 3; move++) {
    cudaStream_t stream = new_stream();
    CHECK_OK(Gnomon_SetStream(x, stream));
    CHECK_EQ(N_VMin(x), (Real)move);
    keep_busy(stream);
    N_VAddConst(x, 1, x);
    CHECK_OK(cudaStreamDestroy(stream));
  }
  DESTROY(x);
}

// So does this. A new stream may be the destroyed one again, so the old one stays here.
ORDERING_TEST(a_vector_may_move_between_two_streams_with_work_pending) {
  cudaStream_t streams[] = {new_stream(), new_stream()};
  N_Vector x = new_on(streams[0], 1);
  keep_busy(streams[0]);
  N_VConst(2, x);
  CHECK_OK(Gnomon_SetStream(x, streams[1]));
  CHECK_EQ(last_of(x), 2);
  DESTROY(x);
  destroy_streams(streams, COUNT_OF(streams));
}

ORDERING_TEST(a_vector_may_move_to_a_new_stream_with_the_handle_of_its_destroyed_one) {
  for (int by_policy = 0; by_policy < 2; by_policy++) {
    cudaStream_t first = new_stream();
    N_Vector root = new_on(first, 1);
    N_Vector x = N_VClone(root);
    keep_busy(first);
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

ORDERING_TEST(a_helper_copies_on_its_queue_or_else_its_default) {
  cudaStream_t stream = new_stream();
  N_Vector x = new_on(stream, 0);
  SUNMemoryHelper helper = SUNMemoryHelper_Cuda(sunctx);
  SUNMemory device = content_of(x)->device_data;
  SUNMemory pinned = NULL;
  CHECK_OK(SUNMemoryHelper_Alloc(helper, &pinned, sizeof(Real), SUNMEMTYPE_PINNED, NULL));
  const Real* first = pinned->ptr;

  keep_busy(stream);
  N_VConst(1, x);
  CHECK_OK(SUNMemoryHelper_CopyAsync(helper, pinned, device, sizeof(Real), &stream));
  CHECK_OK(cudaStreamSynchronize(stream));
  CHECK_EQ(*first, 1);

#if GNOMON_SUNDIALS_HAS_STRIDES_AND_QUEUES
  keep_busy(stream);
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

ORDERING_TEST(pool_memory_is_ready_on_the_stream_that_a_vector_moves_to) {
  cudaStream_t streams[] = {new_stream(), new_stream()};
  SUNMemoryHelper first = Gnomon_NewPoolHelper(0, sunctx);
  SUNMemoryHelper helper = SUNMemoryHelper_Clone(first);
  keep_busy(NULL);
  N_Vector x = N_VNewWithMemHelp_Cuda(N, SUNFALSE, helper, sunctx);
  CHECK_OK(Gnomon_SetStream(x, streams[0]));
  N_VConst(1, x);
  CHECK_EQ(last_of(x), 1);
  CHECK_RAMP(x, 1, 0);
  keep_busy(streams[0]);
  N_Vector y = N_VClone(x);
  CHECK_OK(Gnomon_SetStream(y, streams[1]));
  N_VConst(2, y);
  CHECK_EQ(last_of(y), 2);
  CHECK_RAMP(y, 2, 0);
  DESTROY(x, y);
  CHECK_OK(SUNMemoryHelper_Destroy(first));
  CHECK_OK(SUNMemoryHelper_Destroy(helper));
  destroy_streams(streams, COUNT_OF(streams));
}
