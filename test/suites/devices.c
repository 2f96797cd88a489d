// A machine with two GPUs. The emulator stops at any use of a stream from the wrong one.
#include <emulator.h>
#include <math.h>
#include <pthread.h>

#include "support/pool.h"
#include "support/vectors.h"

static int current_device(void) {
  int device = -1;
  CHECK_OK(cudaGetDevice(&device));
  return device;
}

static N_Vector new_on_device(int device) {
  emulator_state()->devices = 2;
  CHECK_OK(cudaSetDevice(device));
  return new_ramp(9, 1, 0);
}

TEST(every_operation_runs_on_the_vectors_device_and_restores_the_callers) {
  const EmulatorState* state = emulator_state();
  DESTROY(new_on_device(1));
  cudaStream_t stream = new_stream();
  Pool* pool = new_pool(5, 9, OWNED, &policies[0]);
  CHECK_OK(Gnomon_SetStream(pool->vectors[0], stream));
  CHECK_OK(cudaSetDevice(0));
  for (Operation operation = 0; operation < OPERATIONS; operation++) {
    describe_case("%s", name_of(operation));
    const Call call = plan_call(operation, 2, 2, AT_RANDOM);
    Real results[MAX_OPERANDS];
    CHECK_OK(perform(&call, pool->vectors, results));
    CHECK_EQ(state->device, 1);
    CHECK_EQ(state->allocation_device, 1);
    CHECK_EQ(current_device(), 0);
  }
  free_pool(pool);
}

TEST(clones_copies_moves_and_destruction_use_the_vectors_device) {
  DESTROY(new_on_device(1));
  cudaStream_t streams[] = {new_stream(), new_stream()};
  SUNMemoryHelper helper = Gnomon_NewPoolHelper(0, sunctx);
  N_Vector x = N_VNewWithMemHelp_Cuda(9, SUNFALSE, helper, sunctx);
  CHECK_OK(cudaSetDevice(0));

  CHECK_OK(Gnomon_SetStream(x, streams[0]));
  N_Vector y = N_VClone(x);
  CHECK_EQ(emulator_state()->allocation_device, 1);
  N_VConst(3, y);
  CHECK_OK(Gnomon_SetStream(y, streams[1]));
  N_VCopyFromDevice_Cuda(y);
  CHECK_EQ(N_VGetArrayPointer(y)[8], 3);
  CHECK_EQ(N_VMin(y), 3);
  CHECK_OK(Gnomon_GetFailure(y));
  DESTROY(x, y);
  CHECK_EQ(current_device(), 0);
  CHECK_OK(SUNMemoryHelper_Destroy(helper));
}

TEST(a_flush_uses_the_vectors_device) {
  DESTROY(new_on_device(1));
  Pool* pool = new_pool(1, 9, OWNED, &policies[0]);
  defer_pool(pool, true);
  CHECK_OK(cudaSetDevice(0));
  N_VConst(1, pool->vectors[0]);
  CHECK_OK(Gnomon_Flush(pool->vectors[0]));
  CHECK_EQ(emulator_state()->device, 1);
  CHECK_EQ(current_device(), 0);
  free_pool(pool);
}

TEST(devices_do_not_mix_and_a_failure_restores_the_callers_too) {
  N_Vector second = new_on_device(1);
  N_Vector first = new_on_device(0);
  N_VScale(2, second, first);
  CHECK_REPORT("N_VScale_Cuda: the output is on a different device");
  CHECK_EQ(current_device(), 0);
  CHECK_RAMP(first, 1, 0);

  emulator_state()->fail_at[EMULATED_LAUNCH] = emulator_state()->count[EMULATED_LAUNCH] + 1;
  CHECK_NAN(N_VMin(second));
  CHECK_EQ(current_device(), 0);
  CHECK_REPORT("launch failed");
  DESTROY(first, second);
}

static void* use_from_a_new_thread(void* x) {
  N_Vector y = N_VClone(x);
  N_VScale(2, x, y);
  CHECK_EQ(N_VMin(y), 2);
  N_VCopyFromDevice_Cuda(y);
  DESTROY(y);
  CHECK_EQ(current_device(), 0);
  CHECK_OK(cudaGetLastError());
  return NULL;
}

TEST(a_thread_that_never_used_cuda_gets_no_context_on_device_zero) {
  N_Vector x = new_on_device(1);
  pthread_t thread;
  CHECK_OK(pthread_create(&thread, NULL, use_from_a_new_thread, x));
  CHECK_OK(pthread_join(thread, NULL));
  CHECK_EQ(emulator_state()->devices_with_context, 1U << 1);
  DESTROY(x);
}

TEST(a_failure_to_switch_back_leaves_no_error_for_the_caller) {
  N_Vector x = new_on_device(1);
  CHECK_OK(cudaSetDevice(0));
  emulator_state()->unavailable_devices = 1U << 0;
  CHECK_EQ(N_VMin(x), 1);
  CHECK_OK(cudaGetLastError());
  DESTROY(x);
}
