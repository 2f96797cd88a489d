// An error handler or a memory helper that throws, as those of C++ programs do. No work may be lost
// unnoticed, no lock stay held, and the thread's CUDA state must be as it was.
#include <gnomon/block_jacobian.h>
#include <pthread.h>
#include <sunlinsol/sunlinsol_spgmr.h>

#include <array>
#include <functional>

#include "support/vectors.h"

#ifdef GNOMON_EMULATED
#include <emulator.h>
#endif

namespace {

constexpr sunindextype kLength = 100;

struct Thrown {};

bool throws(const std::function<void()>& work) {
  try {
    work();
  } catch (const Thrown&) {
    return true;
  }
  return false;
}

// How many more allocations the helper makes before it throws, or -1 for any number.
int allocations_left = -1;

SUNErrCode allocate_or_throw(SUNMemoryHelper helper, SUNMemory* memory, size_t bytes,
                             SUNMemoryType type, void* queue) {
  if (allocations_left >= 0 && allocations_left-- == 0) throw Thrown();
  return SUNMemoryHelper_Alloc_Cuda(helper, memory, bytes, type, queue);
}

// A deferred clone that holds ones, and has a doubling in its queue.
N_Vector new_with_queued_work() {
  SUNMemoryHelper helper = SUNMemoryHelper_Cuda(sunctx);
  helper->ops->alloc = allocate_or_throw;
  N_Vector root = N_VNewWithMemHelp_Cuda(kLength, SUNFALSE, helper, sunctx);
  CHECK_OK(Gnomon_SetDeferred(root, SUNTRUE));
  N_Vector x = fill_ramp(N_VClone(root), 1, 0);
  DESTROY(root);
  CHECK_OK(SUNMemoryHelper_Destroy(helper));
  N_VScale(2, x, x);
  return x;
}

void* flush(void* x) {
  (void)Gnomon_Flush(static_cast<N_Vector>(x));
  return nullptr;
}

// Another thread flushes, so a lock that was left held makes this hang.
void check_queued_work_survived(N_Vector x) {
  pthread_t thread;
  CHECK_OK(pthread_create(&thread, nullptr, flush, x));
  CHECK_OK(pthread_join(thread, nullptr));
  CHECK_RAMP(x, 2, 0);
  if (!on_gpu()) return;
  cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  CHECK_OK(cudaThreadExchangeStreamCaptureMode(&mode));
  CHECK_EQ(mode, cudaStreamCaptureModeGlobal);
}

}  // namespace

TEST(a_helper_that_throws_in_a_clone_leaks_nothing) {
  N_Vector x = new_with_queued_work();
  for (int allowed = 0; allowed < (on_gpu() ? 2 : 1); allowed++) {
    allocations_left = allowed;
    CHECK(throws([&] { N_VClone(x); }));
  }
  check_queued_work_survived(x);
  CHECK_EQ(N_VL1Norm(x), 2 * kLength);
  DESTROY(x);
}

// The host backend takes its workspace from malloc, not from the helper.
// The preconditioned solver makes its factors after its pivots, as the sparse one does.
TEST(a_helper_that_throws_in_the_block_layer_leaks_nothing) {
  N_Vector x = new_with_queued_work();
  SUNLinearSolver gmres = SUNLinSol_SPGMR(x, SUN_PREC_LEFT, 1, sunctx);
  const GnomonSystemFn copy = [](N_Vector u, N_Vector f, void*) {
    N_VScale(1, u, f);
    return 0;
  };
  int allowed = 0;
  for (bool thrown = true; thrown; allowed++) {
    std::array<SUNMatrix, 2> matrices = {};
    SUNLinearSolver solver = nullptr;
    allocations_left = allowed;
    thrown = throws([&] {
      matrices[0] = Gnomon_NewBlockMatrix(x, 2, GNOMON_ORDER_BY_CELL);
      matrices[1] = SUNMatClone(matrices[0]);
      solver = Gnomon_NewBlockPreconditioned(gmres, x, matrices[0]);
      CHECK_OK(Gnomon_FillSystemJacobian(matrices[0], copy, nullptr, x, x, nullptr));
    });
    allocations_left = -1;
    CHECK_OK(Gnomon_ClearFailure(x));
    if (solver != nullptr) CHECK_OK(SUNLinSolFree(solver));
    for (SUNMatrix A : matrices)
      if (A != nullptr) SUNMatDestroy(A);
  }
  CHECK_GT(allowed, 8);
  CHECK_OK(SUNLinSolFree(gmres));
  DESTROY(x);
}

TEST(a_helper_that_throws_in_a_reduction_loses_no_queued_work) {
  for (int round = 0; round < 4; round++) {
    N_Vector x = new_with_queued_work();
    GnomonRequest request = nullptr;
    allocations_left = round % 2;
    const bool thrown = throws([&] {
      if (round < 2)
        N_VL1Norm(x);
      else
        Gnomon_BeginReduction(GNOMON_MIN, x, nullptr, nullptr, &request);
    });
    allocations_left = -1;
    CHECK_EQ(thrown, on_gpu());
    CHECK_EQ(Gnomon_GetFailure(x) != SUN_SUCCESS, thrown);
    CHECK_OK(Gnomon_AbandonRequest(&request));
    check_queued_work_survived(x);
    DESTROY(x);
  }
}

#if GNOMON_SUNDIALS_HAS_HANDLERS
namespace {

void throw_from_handler(int /*line*/, const char* /*function*/, const char* /*file*/,
                        const char* /*message*/, SUNErrCode /*code*/, void* /*data*/,
                        SUNContext /*context*/) {
  throw Thrown();
}

void check_handler_throws(const std::function<void()>& work) {
  CHECK_OK(SUNContext_PushErrHandler(sunctx, throw_from_handler, nullptr));
  CHECK(throws(work));
  CHECK_OK(SUNContext_PopErrHandler(sunctx));
  take_reports();
}

}  // namespace

TEST(a_handler_that_throws_finds_the_sticky_error_set) {
  N_Vector x = new_with_queued_work();
  check_handler_throws([&] { N_VProd_Cuda(x, nullptr, x); });
  CHECK_EQ(Gnomon_GetFailure(x), SUN_ERR_ARG_CORRUPT);
  check_queued_work_survived(x);
  DESTROY(x);
}

#ifdef GNOMON_EMULATED
TEST(a_handler_that_throws_from_inside_the_helper_loses_no_queued_work) {
  N_Vector x = new_with_queued_work();
  emulator_state()->fail_at[EMULATED_ALLOCATION] = emulator_state()->count[EMULATED_ALLOCATION] + 2;
  check_handler_throws([&] { N_VL1Norm(x); });
  check_queued_work_survived(x);
  CHECK_OK(Gnomon_ClearFailure(x));
  CHECK_EQ(N_VL1Norm(x), 2 * kLength);
  DESTROY(x);
}
#endif
#endif
