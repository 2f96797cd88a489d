#include "support/ranks.h"

#include <stdlib.h>

static void stop_mpi(void) {
  int ended = 0;
  if (MPI_Finalized(&ended) == MPI_SUCCESS && !ended) (void)MPI_Finalize();
}

int start_mpi(void) {
  int started = 0;
  int rank = 0;
  CHECK_OK(MPI_Initialized(&started));
  if (!started) {
    CHECK_EQ(MPI_Init(NULL, NULL), MPI_SUCCESS);
    CHECK_EQ(atexit(stop_mpi), 0);
  }
  CHECK_OK(MPI_Comm_rank(MPI_COMM_WORLD, &rank));
  return rank;
}
