// Inside SUNDIALS's MPIPlusX vector, on two ranks.
#include <nvector/nvector_mpiplusx.h>
#include <stdlib.h>

#include "support/decay.h"
#include "support/ranks.h"
#include "support/vectors.h"

enum { N = 50 };

// The first rank has N elements, and the second `other`.
static void check_solve(int rank, sunindextype other, sunbooleantype fused) {
  describe_case("rank %d, other length %d, fused %d", rank, (int)other, fused);
  N_Vector y = N_VNew_Cuda(rank == 0 ? N : other, sunctx);
  N_Vector minus_k = N_VClone(y);
  N_Vector all_y = N_VMake_MPIPlusX(MPI_COMM_WORLD, y, sunctx);
  N_Vector all_minus_k = N_VMake_MPIPlusX(MPI_COMM_WORLD, minus_k, sunctx);
  CHECK_OK(N_VEnableFusedOps_MPIPlusX(all_y, fused));

  start_decay(y, minus_k);
  CHECK_EQ(N_VGetLength(all_y), N + other);
  CHECK_EQ(N_VL1Norm(all_y), (Real)(N + other));
  CHECK_EQ(N_VMin(all_y), 1);
  CHECK_EQ(N_VMaxNorm(all_y), 1);
  CHECK_EQ(N_VWrmsNorm(all_y, all_y), 1);
  CHECK(N_VInvTest(all_y, all_y));
  CHECK_EQ(N_VMinQuotient(all_y, all_y), 1);

  (fused ? solve_with_ida : solve_with_cvode)(all_y, all_minus_k);
  Real* values = read_values(y);
  CHECK(is_decayed(values, (size_t)N_VGetLength(y), 1));
  CHECK_OK(Gnomon_GetFailure(y));
  free(values);
  N_VDestroy(all_y);
  N_VDestroy(all_minus_k);
  DESTROY(y, minus_k);
}

TEST(solves_are_right_with_uneven_and_empty_ranks) {
  const int rank = start_mpi();
  for (sunbooleantype fused = SUNFALSE; fused <= SUNTRUE; fused++) {
    check_solve(rank, 13, fused);
    check_solve(rank, 0, fused);
  }
}

TEST(the_max_norm_is_refused_instead_of_bypassed) {
  const int rank = start_mpi();
  N_Vector x = new_ramp(rank == 0 ? N : 0, 1, 1);
  CHECK_OK(Gnomon_SetErrorNorm(x, GNOMON_ERROR_NORM_MAX_KRYLOV));
  N_Vector all_x = N_VMake_MPIPlusX(MPI_COMM_WORLD, x, sunctx);
  CHECK_NAN(N_VWrmsNorm(all_x, all_x));
  CHECK_REPORT("Use Gnomon_NewMPIVector");
  N_VDestroy(all_x);
  DESTROY(x);
}
