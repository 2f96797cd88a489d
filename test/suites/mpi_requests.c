// The MPI vector's non-blocking reductions, on four ranks.
#include "support/distributed.h"
#include "support/kinds.h"

static int tests_of_requests;

int MPI_Test(MPI_Request* request, int* flag, MPI_Status* status) {
  tests_of_requests++;
  return PMPI_Test(request, flag, status);
}

TEST(ranks_may_end_their_requests_in_any_order_and_way) {
  Distributed s;
  CHECK(distribute(&s, partitions, GNOMON_SUMS_BINNED, true));
  GnomonMPIRequest requests[KINDS];
  Real expected[KINDS];
  for (GnomonReduction kind = 0; (int)kind < KINDS; kind++) {
    N_VScale(2, s.v[0], s.v[0]);
    N_VScale(2, s.whole->vectors[0], s.whole->vectors[0]);
    CHECK_OK(Gnomon_BeginMPIReduction(kind, s.v[0], s.v[1], s.v[2], &requests[kind]));
    expected[kind] = blocking(kind, s.whole->vectors);
  }
  CHECK_EQ(N_VMin(s.v[3]), N_VMin(s.whole->vectors[3]));
  GnomonMPIRequest many = NULL;
  CHECK_OK(Gnomon_BeginMPIReductions(GNOMON_L1_NORM, 2, s.v + 3, NULL, NULL, &many));
  const Real last_norm = N_VL1Norm(s.whole->vectors[4]);
  const int rank = s.rank;
  destroy_distributed(&s);

  for (int turn = 0; turn < KINDS; turn++) {
    const int kind = rank % 2 == 0 ? turn : KINDS - 1 - turn;
    Real result = expected[kind];
    if (rank == 3) CHECK_OK(Gnomon_AbandonMPIRequest(&requests[kind]));
    if (rank < 2) CHECK_OK(Gnomon_WaitMPIRequest(&requests[kind], &result));
    for (sunbooleantype done = rank != 2; !done;)
      CHECK_OK(Gnomon_TestMPIRequest(&requests[kind], &done, &result));
    CHECK(!requests[kind]);
    CHECK_EQ(result, expected[kind]);
  }
  Real norms[2];
  CHECK_OK(Gnomon_WaitMPIRequest(&many, norms));
  CHECK_EQ(norms[1], last_norm);
}

// The other ranks begin only once the first has, so a begin or a test that waited would hang.
TEST(a_request_does_not_block_its_rank) {
  Distributed s;
  CHECK(distribute(&s, partitions, GNOMON_SUMS_BINNED, false));
  const int before = collectives;
  GnomonMPIRequest request = NULL;
  if (s.rank > 0) CHECK_OK(MPI_Barrier(MPI_COMM_WORLD));
  CHECK_OK(Gnomon_BeginMPIReduction(GNOMON_L1_NORM, s.v[0], NULL, NULL, &request));
  while (collectives == before) N_VConst(1, s.v[1]);  // which sends it, once the GPU has finished
  if (s.rank == 0) {
    sunbooleantype done = SUNTRUE;
    CHECK_OK(Gnomon_TestMPIRequest(&request, &done, NULL));
    CHECK(!done);
    CHECK_OK(MPI_Barrier(MPI_COMM_WORLD));
  }
  Real norm = 0;
  CHECK_OK(Gnomon_WaitMPIRequest(&request, &norm));
  CHECK_EQ(norm, N_VL1Norm(s.whole->vectors[0]));
  destroy_distributed(&s);
}

static GnomonMPIRequest begin_max_norm(N_Vector v) {
  GnomonMPIRequest request = NULL;
  CHECK_OK(Gnomon_BeginMPIReduction(GNOMON_MAX_NORM, v, NULL, NULL, &request));
  return request;
}

static Real wait_for(GnomonMPIRequest request) {
  Real result = 0;
  CHECK_OK(Gnomon_WaitMPIRequest(&request, &result));
  return result;
}

// Rank 0 waits for the request first. The others block in a call on another vector first.
TEST(a_rank_sends_the_requests_of_all_vectors_before_it_blocks) {
  const int rank = start_mpi();
  const Separate a = new_separate(MPI_COMM_WORLD, 10, 1);
  const Separate b = new_separate(MPI_COMM_WORLD, 10, 2);
  for (int way = 0; way < 5; way++) {
    describe_case("way %d", way);
    GnomonMPIRequest request = begin_max_norm(a.v);
    GnomonMPIRequest other = way == 0 ? begin_max_norm(b.v) : NULL;
    if (rank == 0) CHECK_EQ(wait_for(request), 1);
    if (way == 0) CHECK_EQ(wait_for(other), 2);
    if (way == 1) CHECK_EQ(N_VMaxNorm(b.v), 2);
    if (way == 2) N_VDestroy(N_VClone(b.v));
    if (way == 3) free_separate(new_separate(MPI_COMM_WORLD, 1, 1));
    if (way == 4) CHECK_OK(Gnomon_GetMPIFailure(b.v));
    if (rank != 0) CHECK_EQ(wait_for(request), 1);
  }
  free_separate(a);
  free_separate(b);
}

// The other ranks begin late, so that all of the first rank's requests are open at once.
TEST(open_requests_cost_a_number_of_mpi_tests_that_is_linear) {
  enum { REQUESTS = 300 };
  const int rank = start_mpi();
  const Separate s = new_separate(MPI_COMM_WORLD, 1, 3);
  GnomonMPIRequest requests[REQUESTS];
  if (rank > 0) CHECK_OK(MPI_Barrier(MPI_COMM_WORLD));
  tests_of_requests = 0;
  for (size_t j = 0; j < REQUESTS; j++) requests[j] = begin_max_norm(s.v);
  if (rank == 0) CHECK_OK(MPI_Barrier(MPI_COMM_WORLD));
  for (size_t j = REQUESTS; j-- > 0;) CHECK_EQ(wait_for(requests[j]), 3);
  CHECK_LE(tests_of_requests, 2 * REQUESTS);
  free_separate(s);
}
