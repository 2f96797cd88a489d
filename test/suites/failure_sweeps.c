// Fails the first, second, third, ... event of a kind until none is left to fail. Every run must
// end in the right answer or a report, with no crash, hang or leak.
#include <emulator.h>
#include <gnomon/block_jacobian.h>
#include <math.h>
#include <stdlib.h>
#include <sunlinsol/sunlinsol_spgmr.h>

#include "support/decay.h"
#include "support/pool.h"
#include "support/vectors.h"

enum { N = 6 };
static const Real end = SUN_RCONST(0.002);

typedef enum { PLAIN, MANAGED_MEMORY, POOLED, TWO_STREAMS, DEFERRED, ON_HOST, SETTINGS } Setting;
static cudaStream_t other_stream;

// One-warp blocks keep the many runs quick. NULL after a report.
static N_Vector new_vector(Setting setting) {
  CHECK_OK(Gnomon_SetBackend(setting == ON_HOST ? GNOMON_BACKEND_HOST : GNOMON_BACKEND_CUDA));
  N_Vector v = NULL;
  if (setting == POOLED) {
    SUNMemoryHelper helper = Gnomon_NewPoolHelper(0, sunctx);
    N_Vector root = helper ? N_VNewWithMemHelp_Cuda(N, SUNFALSE, helper, sunctx) : NULL;
    v = root ? N_VClone_Cuda(root) : NULL;
    N_VDestroy(root);
    CHECK_OK(SUNMemoryHelper_Destroy_Cuda(helper));
  } else {
    v = (setting == MANAGED_MEMORY ? N_VNewManaged_Cuda : N_VNew_Cuda)(N, sunctx);
  }
  SUNCudaExecPolicy* streaming = Gnomon_NewThreadDirectPolicy(4, NULL, sunctx);
  SUNCudaExecPolicy* reduction =
      Gnomon_NewBlockReducePolicy(32, 0, setting == TWO_STREAMS ? other_stream : NULL, sunctx);
  const bool made = v && streaming && reduction &&
                    Gnomon_SetDeferred(v, setting == DEFERRED) == 0 &&
                    N_VSetKernelExecPolicy_Cuda(v, streaming, reduction) == 0;
  Gnomon_FreePolicy(streaming);
  Gnomon_FreePolicy(reduction);
  if (!made) N_VDestroy(v);
  return made ? v : NULL;
}

// ---- A whole CVODE solve

// SUNDIALS uses some clones without checking them for NULL: those of SPGMR, and the Newton
// solver's, which is the last that CVodeInit makes. Before 7.1, N_VClone itself does. Here only the
// others may fail.
static struct { size_t made, first_unchecked; } clones;

static N_Vector clone_unless_unchecked(N_Vector w) {
  if (clones.made++ < clones.first_unchecked) return N_VClone_Cuda(w);
  EmulatorState* state = emulator_state();
  const EmulatorState before = *state;
  for (EmulatedKind kind = 0; kind < EMULATED_KINDS; kind++) state->fail_at[kind] = 0;
  N_Vector v = N_VClone_Cuda(w);
  for (EmulatedKind kind = 0; kind < EMULATED_KINDS; kind++) {
    state->count[kind] = before.count[kind];
    state->fail_at[kind] = before.fail_at[kind];
  }
  return v;
}

static bool run_with_gmres(void* cvode, N_Vector y, N_Vector minus_k) {
  SUNLinearSolver gmres = SUNLinSol_SPGMR(y, SUN_PREC_NONE, 2, sunctx);
  const bool solved = run_cvode(cvode, y, minus_k, gmres, NULL, end) == CV_SUCCESS;
  CVodeFree(&cvode);
  CHECK_OK(SUNLinSolFree(gmres));
  return solved;
}

// CVODE clones the matrix in the middle of this, and the Jacobian a vector.
static bool run_with_blocks(void* cvode, N_Vector y, N_Vector minus_k) {
  SUNMatrix A = Gnomon_NewBlockMatrix(y, 2, GNOMON_ORDER_BY_CELL);
  SUNLinearSolver lu = A ? Gnomon_NewBlockLU(y, A) : NULL;
  bool solved = lu && prepare_cvode(cvode, minus_k, lu, A) == CV_SUCCESS &&
                Gnomon_CVodeUseBlockJacobian(cvode, A, decay, NULL) == 0;
  Real t = 0;
  clones.first_unchecked = SIZE_MAX;
  solved = solved && CVode(cvode, end, y, &t, CV_NORMAL) == CV_SUCCESS;
  CVodeFree(&cvode);
  if (lu) CHECK_OK(SUNLinSolFree(lu));
  if (A) SUNMatDestroy(A);
  return solved;
}

// It frees the integrator.
typedef bool Method(void* cvode, N_Vector y, N_Vector minus_k);

static bool integrate(Method* method, N_Vector y, N_Vector minus_k) {
  static size_t clones_of_init = SIZE_MAX;  // the first run, in which nothing fails, counts them
  y->ops->nvclone = clone_unless_unchecked;
  clones.made = 0;
  clones.first_unchecked = GNOMON_SUNDIALS_FROM(7, 1) ? clones_of_init - 1 : 0;
  void* cvode = CVodeCreate(CV_BDF, sunctx);
  if (CVodeInit(cvode, decay, 0, y) != CV_SUCCESS) {
    free(cvode);  // CVodeFree would destroy again the vectors that CVodeInit has destroyed
    return false;
  }
  clones_of_init = clones.made;
  return method(cvode, y, minus_k);
}

// Whether the program would have believed in its answer, which is then checked.
static bool solve_by(Method* method, Setting setting) {
  N_Vector y = new_vector(setting);
  N_Vector minus_k = y ? N_VClone_Cuda(y) : NULL;
  bool believed = minus_k != NULL;
  if (believed) {
    start_decay(y, minus_k);
    believed = integrate(method, y, minus_k);
    N_VCopyFromDevice_Cuda(y);
    believed = believed && Gnomon_GetFailure(y) == SUN_SUCCESS;
  }
  if (believed) CHECK(is_decayed(N_VGetArrayPointer(y), N, end));
  DESTROY(y, minus_k);
  return believed;
}

static bool solve(Setting setting) { return solve_by(run_with_gmres, setting); }
static bool solve_with_blocks(Setting setting) { return solve_by(run_with_blocks, setting); }

// ---- The calls that SUNDIALS would not survive, made directly

static bool clone_and_use(Setting setting) {
  enum { CLONES = 3 };
  N_Vector v[CLONES + 1] = {new_vector(setting)};
  for (size_t k = 1; k <= CLONES; k++) v[k] = v[k - 1] ? N_VClone_Cuda(v[k - 1]) : NULL;
  N_Vector empty = v[CLONES] ? N_VCloneEmpty_Cuda(v[0]) : NULL;
  Real ones[N] = {1, 1, 1, 1, 1, 1};
  Real c[CLONES] = {2, 3, 4};
  Real dots[CLONES] = {0};
  const bool believed =
      empty && Gnomon_SetStream(v[1], other_stream) == 0 && N_VBufUnpack(v[0], ones) == 0 &&
      N_VConstVectorArray(CLONES, 1, v + 1) == 0 &&
      N_VScaleAddMulti(CLONES, c, v[0], v + 1, v + 1) == 0 &&
      N_VDotProdMulti(CLONES, v[0], v + 1, dots) == 0 && N_VBufPack(v[CLONES], ones) == 0;
  if (believed) {
    CHECK_EQ(dots[0], 3 * N);
    CHECK_EQ(dots[2], 5 * N);
    CHECK_EQ(ones[N - 1], 5);
  }
  DESTROY(v[0], v[1], v[2], v[3], empty);
  return believed;
}

// ---- The block matrix and its solver

// Every block becomes 2 I + (0 1; 1 0), for which all the arithmetic is exact.
static bool factor_and_solve(Setting setting) {
  N_Vector x = new_vector(setting);
  N_Vector b = x ? N_VClone_Cuda(x) : NULL;
  SUNMatrix J = b ? Gnomon_NewBlockMatrix(x, 2, GNOMON_ORDER_BY_CELL) : NULL;
  SUNMatrix A = J ? SUNMatClone(J) : NULL;
  SUNLinearSolver lu = A ? Gnomon_NewBlockLU(x, A) : NULL;
  const Real values[2 * N] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
  Real answer[N] = {0};
  bool believed = lu && Gnomon_SetStream(b, other_stream) == 0;
  if (believed) {
    // As solvers do, this goes on after some failures. They must show in the end.
    N_VConst(1, x);
    (void)Gnomon_CopyBlocksToDevice(J, values);
    (void)SUNMatCopy(J, A);
    (void)SUNMatScaleAddI(1, A);
    (void)SUNMatMatvec(A, x, b);
    (void)SUNLinSolSetup(lu, A);
    (void)SUNLinSolSolve(lu, A, b, b, 0);
    believed = N_VBufPack(b, answer) == 0;
  }
  for (size_t i = 0; believed && i < N; i++) CHECK_EQ(answer[i], 1);
  if (lu) CHECK_OK(SUNLinSolFree(lu));
  if (A) SUNMatDestroy(A);
  if (J) SUNMatDestroy(J);
  DESTROY(x, b);
  return believed;
}

// ---- The sweeps

// Returns how many events there were to fail.
static size_t sweep(bool (*run)(Setting), Setting setting, EmulatedKind kind) {
  other_stream = new_stream();
  CHECK(run(setting) && !take_reports());
  size_t failing = 0;
  for (bool fired = true; fired;) {
    describe_case("setting %d, kind %d, failing number %zu", (int)setting, (int)kind, ++failing);
    emulator_reset();
    emulator_state()->fail_at[kind] = failing;
    const bool believed = run(setting);
    fired = emulator_state()->count[kind] >= failing;
    const bool reported = take_reports();
    CHECK(fired ? believed || reported : believed && !reported);
    CHECK_EQ(emulator_state()->live_allocations, 0);
  }
  emulator_reset();
  CHECK_OK(cudaStreamDestroy(other_stream));
  return failing - 1;
}

TEST(any_allocation_of_a_solve_may_fail) {
  for (Setting setting = PLAIN; setting < SETTINGS; setting++) {
    CHECK_GT(sweep(solve, setting, EMULATED_HOST_ALLOCATION), 10);
    CHECK_EQ((sweep(solve, setting, EMULATED_ALLOCATION) > 3), (setting != ON_HOST));
  }
}

TEST(any_copy_wait_or_event_of_a_solve_may_fail) {
  CHECK_GE(sweep(solve, PLAIN, EMULATED_COPY), 3);
  CHECK_GT(sweep(solve, MANAGED_MEMORY, EMULATED_SYNCHRONIZE), 20);
  CHECK_GT(sweep(solve, TWO_STREAMS, EMULATED_EVENT), 20);
}

TEST(any_launch_of_a_solve_may_fail) {
  CHECK_GT(sweep(solve, PLAIN, EMULATED_LAUNCH), 100);
  CHECK_GT(sweep(solve, DEFERRED, EMULATED_LAUNCH), 20);
}

// Many of these faults come while the host is polling.
TEST(any_kernel_of_a_solve_may_fault) {
  CHECK_GT(sweep(solve, PLAIN, EMULATED_KERNEL_RUN), 100);
  CHECK_GT(sweep(solve, DEFERRED, EMULATED_KERNEL_RUN), 20);
}

TEST(any_cuda_call_or_allocation_under_direct_calls_may_fail) {
  for (Setting setting = PLAIN; setting < SETTINGS; setting++) {
    size_t failures = 0;
    for (EmulatedKind kind = 0; kind < EMULATED_KINDS; kind++)
      failures += sweep(clone_and_use, setting, kind);
    CHECK_GT(failures, 30);
  }
}

TEST(any_cuda_call_or_allocation_under_the_block_solver_may_fail) {
  for (Setting setting = PLAIN; setting < SETTINGS; setting++) {
    size_t failures = 0;
    for (EmulatedKind kind = 0; kind < EMULATED_KINDS; kind++)
      failures += sweep(factor_and_solve, setting, kind);
    CHECK_GT(failures, 30);
  }
}

TEST(any_cuda_call_or_allocation_of_a_solve_with_the_block_solver_may_fail) {
  for (EmulatedKind kind = 0; kind < EMULATED_KINDS; kind++) {
    const Setting setting = kind == EMULATED_EVENT        ? TWO_STREAMS
                            : kind == EMULATED_ALLOCATION ? POOLED
                                                          : DEFERRED;
    CHECK_GT(sweep(solve_with_blocks, setting, kind), 0);
  }
  CHECK_GT(sweep(solve_with_blocks, ON_HOST, EMULATED_HOST_ALLOCATION), 10);
}
