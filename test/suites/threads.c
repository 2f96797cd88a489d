// Several host threads at once. CI also runs this suite under ThreadSanitizer.
#include <pthread.h>

#include "support/decay.h"
#include "support/vectors.h"

// Short enough that the host backend starts no OpenMP team, whose locks ThreadSanitizer cannot
// see.
enum { THREADS = 4, N = 2500, ROUNDS = 25 };

static void in_parallel(void* (*work)(void*), void* argument) {
  pthread_t threads[THREADS];
  for (size_t t = 0; t < THREADS; t++) CHECK_OK(pthread_create(&threads[t], NULL, work, argument));
  for (size_t t = 0; t < THREADS; t++) CHECK_OK(pthread_join(threads[t], NULL));
}

// `helper` may be NULL.
static void* solve_boxes(void* helper) {
  enum { CELLS = 20 };
  SUNContext context = new_context();
  cudaStream_t stream = on_gpu() ? new_stream() : NULL;
  for (int box = 0; box < 2; box++) {
    N_Vector y = helper ? N_VNewWithMemHelp_Cuda(CELLS, SUNFALSE, helper, context)
                        : N_VNew_Cuda(CELLS, context);
    CHECK_OK(Gnomon_SetStream(y, stream));
    N_Vector minus_k = N_VClone(y);
    start_decay(y, minus_k);
    solve_with_arkode(y, minus_k);
    N_VCopyFromDevice_Cuda(y);
    CHECK(is_decayed(N_VGetArrayPointer(y), CELLS, 1));
    DESTROY(y, minus_k);
  }
  if (stream) CHECK_OK(cudaStreamDestroy(stream));
  CHECK_OK(SUNContext_Free(&context));
  return NULL;
}

TEST(threads_solve_with_a_suncontext_each) { in_parallel(solve_boxes, NULL); }

TEST(threads_may_share_a_pool_helper) {
  SUNMemoryHelper helper = Gnomon_NewPoolHelper(SIZE_MAX, sunctx);
  in_parallel(solve_boxes, helper);
  const Statistics host = statistics_of(helper, SUNMEMTYPE_HOST);
  CHECK_GT(host.allocations, 0);
  CHECK_EQ(host.allocations, host.deallocations);
  CHECK_EQ(host.bytes, 0);
  CHECK_OK(SUNMemoryHelper_Destroy(helper));
}

// Each thread has its own values, so one that saw another's workspace would get a wrong sum.
static void* use_clones(void* ones) {
  static _Atomic int next_value = 1;
  cudaStream_t stream = on_gpu() ? new_stream() : NULL;
  for (int round = 0; round < ROUNDS; round++) {
    const Real value = (Real)next_value++;
    N_Vector mine = N_VClone(ones);
    if (round % 2 == 1) CHECK_OK(Gnomon_SetStream(mine, stream));
    N_VScale(value - 1, ones, mine);
    N_VLinearSum(1, mine, 1, ones, mine);
    CHECK_EQ(N_VDotProd(mine, ones), value * N);
    CHECK_EQ(N_VMin(ones), 1);
    DESTROY(mine);
  }
  if (stream) CHECK_OK(cudaStreamDestroy(stream));
  return NULL;
}

static void share_a_context(sunbooleantype deferred) {
  N_Vector root = N_VNew_Cuda(N, sunctx);
  CHECK_OK(Gnomon_SetDeferred(root, deferred));
  N_Vector ones = fill_ramp(N_VClone(root), 1, 0);
  in_parallel(use_clones, ones);
  CHECK_EQ(counter_of(ones, GNOMON_COUNTER_OPERATIONS), (uint64_t)4 * THREADS * ROUNDS);
  CHECK_LE(statistics_of(content_of(ones)->mem_helper, SUNMEMTYPE_PINNED).allocations, THREADS);
  DESTROY(ones, root);
}

TEST(threads_clone_and_read_one_vector) { share_a_context(SUNFALSE); }

TEST(threads_may_share_a_queue) { share_a_context(SUNTRUE); }
