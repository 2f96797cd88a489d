// The manual's code. test/docs/check_docs.sh makes sure that it is this.
#include <cvode/cvode.h>
#include <sunlinsol/sunlinsol_spgmr.h>

#include "support/decay.h"
#include "support/user_code.h"
#include "support/vectors.h"

static const sunindextype n = 100;

TEST(the_manuals_deferral_code_works) {
  N_Vector y = N_VNew_Cuda(n, sunctx);
  Gnomon_SetDeferred(y, SUNTRUE);

  N_Vector clone = fill_ramp(N_VClone(y), 1, 0);
  const uint64_t launches = counter_of(y, GNOMON_COUNTER_LAUNCHES);
  N_VScale(2, clone, clone);                              // waits in the queue
  sunrealtype* values = Gnomon_BorrowDeviceArray(clone);  // launches it
  add_in_user_code(clone, 1, values, values);             // your kernel, on the vector's stream
  N_VScale(2, clone, clone);  // waits in the queue again, so forget `values` now
  CHECK_EQ(counter_of(y, GNOMON_COUNTER_LAUNCHES), launches + 1);
  CHECK_RAMP(clone, 8, 0);
  DESTROY(y, clone);
}

static int solve(void* cvode, N_Vector y, sunrealtype end) {
  sunrealtype t = 0;
  const int flag = CVode(cvode, end, y, &t, CV_NORMAL);
  if (flag < 0 || Gnomon_GetFailure(y) != SUN_SUCCESS) return -1;  // y cannot be trusted
  return 0;
}

TEST(the_manuals_pool_helper_code_works) {
  cudaStream_t stream = on_gpu() ? new_stream() : NULL;
  SUNMemoryHelper pool = Gnomon_NewPoolHelper(SIZE_MAX, sunctx);   // once; threads may share it
  N_Vector y = N_VNewWithMemHelp_Cuda(n, SUNFALSE, pool, sunctx);  // for each box
  Gnomon_SetStream(y, stream);

  N_Vector minus_k = N_VClone(y);
  start_decay(y, minus_k);
  SUNLinearSolver gmres = SUNLinSol_SPGMR(y, SUN_PREC_NONE, 0, sunctx);
  void* cvode = CVodeCreate(CV_BDF, sunctx);
  CHECK_OK(CVodeInit(cvode, decay, 0, y));
  CHECK_EQ(run_cvode(cvode, y, minus_k, gmres, NULL, (Real)0.01), 0);
  CHECK_OK(solve(cvode, y, (Real)0.02));
  CVodeFree(&cvode);
  DESTROY(y, minus_k);
  CHECK_OK(SUNLinSolFree(gmres));
  CHECK_OK(SUNMemoryHelper_Destroy(pool));
  if (stream) CHECK_OK(cudaStreamDestroy(stream));
}

TEST(the_manuals_policy_sums_and_request_code_works) {
  cudaStream_t stream = NULL;
  N_Vector y = new_ramp(n, 3, 0);
  N_Vector weights = new_ramp(n, 2, 0);

  SUNCudaExecPolicy* policy =
      Gnomon_NewReductionPolicy(GNOMON_BLOCK_RAKING, GNOMON_GRID_ORDERED, 128, 0, stream, sunctx);
  N_VSetKernelExecPolicy_Cuda(y, NULL, policy);  // NULL is the default, on stream 0
  Gnomon_FreePolicy(policy);

  Gnomon_SetSums(y, GNOMON_SUMS_BINNED);  // before the solver clones y

  GnomonRequest request = NULL;
  Gnomon_BeginReduction(GNOMON_WRMS_NORM, y, weights, NULL, &request);
  N_VScale(2, y, y);  // any other work; the norm is that of y before it
  sunrealtype norm = 0;
  Gnomon_WaitRequest(&request, &norm);

  CHECK_EQ(norm, 6);
  CHECK_RAMP(y, 6, 0);
  DESTROY(y, weights);
}
