// Whole solves, on the vector itself and inside SUNDIALS's ManyVector.
#include <math.h>
#include <nvector/nvector_manyvector.h>
#include <stdlib.h>
#include <sunlinsol/sunlinsol_spgmr.h>

#include "support/decay.h"
#include "support/user_code.h"
#include "support/vectors.h"

enum { N = 300 };

typedef void (*Solve)(N_Vector y, N_Vector minus_k);

static Real* solution(Solve solve, GnomonBackend backend, sunbooleantype fused,
                      sunbooleantype deferred) {
  CHECK_OK(Gnomon_SetBackend(backend));
  N_Vector y = N_VNew_Cuda(N, sunctx);
  CHECK_OK(N_VEnableFusedOps_Cuda(y, fused));
  CHECK_OK(Gnomon_SetDeferred(y, deferred));
  N_Vector minus_k = N_VClone(y);
  const Real* array = N_VGetDeviceArrayPointer(y);
  start_decay(y, minus_k);
  solve(y, minus_k);

  // Through the pointer taken before the solve, and before anything else could flush.
  Real* values = calloc(N, sizeof *values);
  CHECK(values);
  copy_raw(y, values, array, N);
  CHECK_OK(Gnomon_GetFailure(y));
  const uint64_t operations = counter_of(y, GNOMON_COUNTER_OPERATIONS);
  CHECK_EQ((counter_of(y, GNOMON_COUNTER_LAUNCHES) < operations), deferred);
  DESTROY(y, minus_k);
  return values;
}

// Right, and to the bit what the host backend gives with the toggles off, deferred or not.
static void check_solver(Solve solve) {
  Real* values = solution(solve, GNOMON_BACKEND_UNSET, SUNTRUE, SUNFALSE);
  Real* deferred = solution(solve, GNOMON_BACKEND_UNSET, SUNTRUE, SUNTRUE);
  Real* unfused = solution(solve, GNOMON_BACKEND_HOST, SUNFALSE, SUNFALSE);
  CHECK(is_decayed(values, N, 1));
  for (size_t i = 0; i < N; i++) {
    CHECK_BITS(values[i], unfused[i]);
    CHECK_BITS(values[i], deferred[i]);
  }
  free(values);
  free(deferred);
  free(unfused);
}

TEST(cvode_is_right) { check_solver(solve_with_cvode); }

TEST(arkode_is_right) { check_solver(solve_with_arkode); }

TEST(ida_is_right) { check_solver(solve_with_ida); }

TEST(a_solve_works_inside_a_many_vector) {
  enum { PARTS = 3 };
  N_Vector y[PARTS] = {N_VNew_Cuda(N, sunctx), N_VNew_Cuda(0, sunctx),
                       N_VNewManaged_Cuda(7, sunctx)};
  N_Vector minus_k[PARTS];
  for (size_t k = 0; k < PARTS; k++) minus_k[k] = N_VClone(y[k]);
  N_Vector all_y = N_VNew_ManyVector(PARTS, y, sunctx);
  N_Vector all_minus_k = N_VNew_ManyVector(PARTS, minus_k, sunctx);

  const Solve solves[] = {solve_with_cvode, solve_with_ida};
  for (sunbooleantype fused = SUNFALSE; fused <= SUNTRUE; fused++) {
    CHECK_OK(N_VEnableFusedOps_ManyVector(all_y, fused));
    for (size_t k = 0; k < PARTS; k++) start_decay(y[k], minus_k[k]);
    solves[fused](all_y, all_minus_k);
    for (size_t k = 0; k < PARTS; k++) {
      Real* values = read_values(y[k]);
      CHECK(is_decayed(values, (size_t)N_VGetLength(y[k]), 1));
      free(values);
    }
    CHECK_EQ(N_VMin(all_y), N_VMin(y[0]));
  }
  N_VDestroy(all_y);
  N_VDestroy(all_minus_k);
  for (size_t k = 0; k < PARTS; k++) DESTROY(y[k], minus_k[k]);
}

// Per grid box, as combustion codes do it.
TEST(solvers_come_and_go_over_the_pool_helper) {
  SUNMemoryHelper helper = Gnomon_NewPoolHelper(SIZE_MAX, sunctx);
  cudaStream_t stream = on_gpu() ? new_stream() : NULL;
  for (sunindextype length = 10; length < 40; length += 10) {
    N_Vector y = N_VNewWithMemHelp_Cuda(length, SUNFALSE, helper, sunctx);
    CHECK_OK(Gnomon_SetStream(y, stream));
    N_Vector minus_k = N_VClone(y);
    start_decay(y, minus_k);
    solve_with_arkode(y, minus_k);
    Real* values = read_values(y);
    CHECK(is_decayed(values, (size_t)length, 1));
    free(values);
    DESTROY(y, minus_k);
  }
  for (SUNMemoryType type = SUNMEMTYPE_HOST; type <= SUNMEMTYPE_UVM; type++)
    CHECK_EQ(statistics_of(helper, type).bytes, 0);
  CHECK_OK(SUNMemoryHelper_Destroy(helper));
  if (stream) CHECK_OK(cudaStreamDestroy(stream));
}

// y' = -y. It fetches its pointers, clears its output with a vector operation, and then adds to it.
static int clear_then_add(Real t, N_Vector y, N_Vector rate, void* data) {
  (void)t, (void)data;
  const Real* in = N_VGetDeviceArrayPointer(y);
  Real* out = N_VGetDeviceArrayPointer(rate);
  N_VConst(0, rate);
  add_in_user_code(y, -1, in, out);
  return 0;
}

TEST(deferral_changes_no_bit_of_a_solve_whose_callback_mixes_operations_and_kernels) {
  Real results[2];
  for (int deferred = 0; deferred < 2; deferred++) {
    N_Vector y = new_ramp(10, 1, 0);
    CHECK_OK(Gnomon_SetDeferred(y, deferred));
    SUNLinearSolver gmres = SUNLinSol_SPGMR(y, SUN_PREC_NONE, 0, sunctx);
    void* cvode = CVodeCreate(CV_BDF, sunctx);
    CHECK_OK(CVodeInit(cvode, clear_then_add, 0, y));
    CHECK_OK(run_cvode(cvode, y, NULL, gmres, NULL, 1));
    results[deferred] = N_VMaxNorm(y);
    CVodeFree(&cvode);
    CHECK_OK(SUNLinSolFree(gmres));
    DESTROY(y);
  }
  CHECK_LT(fabs((double)results[0] - exp(-1)), 1e-5);
  CHECK_BITS(results[1], results[0]);
}

TEST(a_tolerance_vector_of_the_wrong_length_fails_the_solve) {
  N_Vector y = new_ramp(8, 1, 0);
  N_Vector tolerances = new_ramp(5, SUN_RCONST(1e-9), 0);
  void* cvode = CVodeCreate(CV_ADAMS, sunctx);
  CHECK_OK(CVodeInit(cvode, clear_then_add, 0, y));
  CHECK_OK(CVodeSVtolerances(cvode, SUN_RCONST(1e-6), tolerances));  // CVODE cannot tell
  CHECK_REPORT("the output has a different length: 8, not 5");
  CHECK_EQ(Gnomon_GetFailure(y), SUN_ERR_ARG_DIMSMISMATCH);
  CHECK_NAN(N_VMaxNorm(y));
  CHECK_REPORT("cannot be trusted");
  CVodeFree(&cvode);
  DESTROY(y, tolerances);
}
