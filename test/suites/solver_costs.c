// What a whole solver's life asks of the device.
#include <emulator.h>

#include "support/decay.h"
#include "support/vectors.h"

static size_t clones;

static N_Vector counted_clone(N_Vector w) {
  clones++;
  return N_VClone_Cuda(w);
}

// Returns the CUDA allocations beyond one for each vector. `helper` may be NULL.
static size_t extra_allocations(SUNMemoryHelper helper, cudaStream_t stream) {
  const size_t before = emulator_state()->count[EMULATED_ALLOCATION];
  N_Vector y =
      helper ? N_VNewWithMemHelp_Cuda(20, SUNFALSE, helper, sunctx) : N_VNew_Cuda(20, sunctx);
  CHECK_OK(Gnomon_SetStream(y, stream));
  y->ops->nvclone = counted_clone;
  clones = 0;
  N_Vector minus_k = N_VClone(y);
  start_decay(y, minus_k);
  solve_with_cvode(y, minus_k);
  N_VCopyFromDevice_Cuda(y);
  CHECK(is_decayed(N_VGetArrayPointer(y), 20, 1));
  CHECK_GT(clones, 20);
  DESTROY(y, minus_k);
  return emulator_state()->count[EMULATED_ALLOCATION] - before - (clones + 1);
}

TEST(a_solver_allocates_its_vectors_and_one_workspace) {
  CHECK_EQ(extra_allocations(NULL, NULL), 2);
}

TEST(over_the_pool_helper_no_solver_stalls_the_device_and_pinned_memory_is_reused) {
  cudaStream_t stream = new_stream();
  SUNMemoryHelper helper = Gnomon_NewPoolHelper(SIZE_MAX, sunctx);
  CHECK_EQ(extra_allocations(helper, stream), 2);
  CHECK_EQ(extra_allocations(helper, stream), 1);
  CHECK_EQ(emulator_state()->device_stalls, 0);
  CHECK_OK(SUNMemoryHelper_Destroy(helper));
  CHECK_OK(cudaStreamDestroy(stream));
}
