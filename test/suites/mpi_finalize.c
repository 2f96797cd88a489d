// An MPI vector that is used after MPI_Finalize. No other test could follow in the same process.
#include <gnomon/mpi_vector.h>

#include "support/ranks.h"
#include "support/vectors.h"

TEST(calls_that_communicate_after_mpi_finalize_are_reported) {
  (void)start_mpi();
  N_Vector local = new_ramp(3, 1, 0);
  N_Vector v = Gnomon_NewMPIVector(MPI_COMM_WORLD, local, sunctx);
  CHECK_EQ(N_VMaxNorm(v), 1);
  CHECK_OK(MPI_Finalize());

  CHECK_NAN(N_VMaxNorm(v));
  CHECK_REPORT("MPI_Finalize has been called");
  GnomonMPIRequest request = NULL;
  Real result = 0;
  CHECK_OK(Gnomon_BeginMPIReduction(GNOMON_MIN, v, NULL, NULL, &request));
  CHECK_EQ(Gnomon_WaitMPIRequest(&request, &result), SUN_ERR_EXT_FAIL);
  CHECK_NAN(result);
  CHECK_REPORT("MPI_Finalize has been called");
  CHECK(!v->ops->nvclone(v));
  CHECK(take_reports());
  N_VDestroy(v);
  DESTROY(local);
}
