// The MPI vector's operations and getters, on four ranks.
#include "support/distributed.h"
#include "support/vectors.h"

#ifdef GNOMON_EMULATED
#include <emulator.h>
#endif

static void check_operation(Operation operation, size_t count, GnomonSums sums) {
  describe_case("%s of %zu, sums %d", name_of(operation), count, (int)sums);
  Distributed s;
  CHECK(distribute(&s, partitions, sums, count == 3));
  const Call call = plan_call(operation, count, 2, AT_RANDOM);
  const bool is_local = operation == WSQR_SUM || operation == WSQR_SUM_MASK;
  const int before = collectives;
  Real tested[MAX_OPERANDS];
  Real expected[MAX_OPERANDS + 1];
  CHECK_OK(perform(&call, s.v, tested));
  CHECK_EQ(collectives - before, (call.results > 0 && !is_local));
  if (is_local)
    CHECK_OK(MPI_Allreduce(MPI_IN_PLACE, tested, 1, sizeof(Real) == 8 ? MPI_DOUBLE : MPI_FLOAT,
                           MPI_SUM, MPI_COMM_WORLD));

  check_both_against_oracle(&call, s.whole, tested, expected);
  for (size_t j = 0; j < call.results && sums == GNOMON_SUMS_BINNED && !is_local; j++)
    CHECK_EQ(tested[j], expected[j]);
  for (size_t k = 0; k < VECTORS; k++)
    check_local(&s, s.v[k], N_VGetArrayPointer(s.whole->vectors[k]));
  destroy_distributed(&s);
}

TEST(every_operation_is_right_and_every_reduction_one_collective) {
  for (Operation operation = 0; operation < OPERATIONS; operation++) {
    check_operation(operation, 3, GNOMON_SUMS_BINNED);
    check_operation(operation, 100, GNOMON_SUMS_ORDERED);
  }
}

TEST(an_mpi_vector_gives_its_lengths_its_local_vector_and_its_costs) {
  Distributed s;
  const int before = collectives;
  CHECK(distribute(&s, partitions, GNOMON_SUMS_ORDERED, false));
  CHECK_EQ(N_VGetLength(s.v[0]), N);
  CHECK_EQ(s.v[0]->ops->nvgetlocallength(s.v[0]), (sunindextype)s.length);
  CHECK_SAME(Gnomon_GetLocalVector(s.root), s.local);
  CHECK_SAME(Gnomon_BorrowDeviceArray(s.root), N_VGetDeviceArrayPointer(s.local));
  CHECK_SAME(N_VGetDeviceArrayPointer(s.root), N_VGetDeviceArrayPointer(s.local));
  N_Vector empty = N_VCloneEmpty(s.root);
  CHECK(empty);
  CHECK_EQ(N_VGetLength(empty), N);
  CHECK(!N_VGetArrayPointer(empty));
  uint64_t counted = 0;
  double seconds = 0;
  CHECK_GT(N_VMaxNorm(s.v[0]), 0);
  CHECK_OK(Gnomon_GetMPICost(empty, &counted, &seconds));
  CHECK_EQ(counted, (uint64_t)(collectives - before));
  CHECK_GT(seconds, 0);
  N_VDestroy(empty);
  destroy_distributed(&s);
}

static void check_largest(const Distributed* s, Real* x, sunindextype expected) {
  CHECK_OK(N_VBufUnpack(s->v[0], x + s->first));
  const int before = collectives;
  sunindextype index = -1;
  CHECK_OK(Gnomon_FindLargestWeighted(s->v[0], s->v[1], &index));
  CHECK_EQ(index, expected);
  CHECK_EQ(collectives, before + 1);
}

TEST(the_largest_weighted_magnitude_has_a_global_index_in_any_partition) {
  for (size_t p = 0; p < COUNT_OF(partitions); p++) {
    describe_case("partition %zu", p);
    Distributed s;
    if (!distribute(&s, &partitions[p], GNOMON_SUMS_BINNED, p % 2 == 0)) continue;
    N_VConst(2, s.v[1]);
    check_largest(&s, (Real[N]){0}, 0);
    check_largest(&s, (Real[N]){[3] = 1, [N - 1] = -2}, N - 1);
    check_largest(&s, (Real[N]){[80] = -2, [N - 1] = 2}, 80);
    check_largest(&s, (Real[N]){[0] = (Real)INFINITY, [120] = (Real)NAN}, 120);
    check_largest(&s, (Real[N]){[40] = (Real)NAN, [80] = 9, [N - 1] = (Real)NAN}, 40);
    destroy_distributed(&s);
  }
  const Separate empty = new_separate(MPI_COMM_WORLD, 0, 0);
  sunindextype index = 0;
  CHECK_OK(Gnomon_FindLargestWeighted(empty.v, empty.v, &index));
  CHECK_EQ(index, -1);
  free_separate(empty);
}

TEST(the_max_norm_merges_by_maximum_and_leaves_sums_of_the_callers_numbers_alone) {
  Distributed s;
  CHECK(distribute(&s, partitions, GNOMON_SUMS_BINNED, true));
  N_Vector* whole = s.whole->vectors;
  for (size_t k = 0; k < VECTORS; k++) {
    CHECK_OK(Gnomon_SetErrorNorm(s.v[k], GNOMON_ERROR_NORM_MAX));
    CHECK_OK(Gnomon_SetErrorNorm(whole[k], GNOMON_ERROR_NORM_MAX));
  }
  const int before = collectives;
  Real norms[2];
  CHECK_OK(N_VWrmsNormMaskVectorArray(2, s.v, s.v + 2, s.v[4], norms));
  CHECK_EQ(collectives, before + 1);
  for (size_t j = 0; j < 2; j++)
    CHECK_EQ(norms[j], N_VWrmsNormMask(whole[j], whole[2 + j], whole[4]));
  GnomonMPIRequest request = NULL;
  CHECK_OK(Gnomon_BeginMPIReduction(GNOMON_WRMS_NORM, s.v[0], s.v[1], NULL, &request));
  CHECK_OK(Gnomon_WaitMPIRequest(&request, norms));
  N_VProd(whole[0], whole[1], whole[2]);
  CHECK_EQ(norms[0], N_VMaxNorm(whole[2]));

  Real flags[] = {1, (Real)s.rank};
  CHECK_OK(N_VDotProdMultiAllReduce(2, s.v[0], flags));
  CHECK_EQ(flags[0], RANKS);
  CHECK_EQ(flags[1], 6);
  destroy_distributed(&s);
}

TEST(a_single_buffer_is_one_collective_and_keeps_its_bins) {
  Distributed s;
  CHECK(distribute(&s, partitions, GNOMON_SUMS_BINNED, false));
  Real buffer[7];
  Real expected[6];
  const int before = collectives;
  for (size_t k = 0; k < 2; k++) {
    CHECK_OK(N_VDotProdMultiLocal(3, s.v[k], s.v + 2, buffer + 3 * k));
    CHECK_OK(N_VDotProdMulti(3, s.whole->vectors[k], s.whole->vectors + 2, expected + 3 * k));
  }
  buffer[0] = buffer[6] = (Real)s.rank;  // the caller's own values
  CHECK_EQ(N_VDotProdMultiAllReduce(7, s.v[0], buffer), 0);
  CHECK_EQ(collectives, before + 1);
  CHECK_EQ(buffer[0], 6);
  CHECK_EQ(buffer[6], 6);
  for (size_t j = 1; j < 6; j++) CHECK_EQ(buffer[j], expected[j]);
  destroy_distributed(&s);
}

#ifdef GNOMON_EMULATED
// Each dot product makes a request, and would make an entry in a cache too if its sums were binned.
TEST(local_dot_products_with_ordered_sums_are_not_cached) {
  enum { COUNT = 20 };
  Distributed s;
  Real buffer[COUNT + 1];
  CHECK(distribute(&s, partitions, GNOMON_SUMS_ORDERED, false));
  CHECK_OK(N_VDotProdMultiLocal(1, s.v[0], s.v, &buffer[COUNT]));
  const size_t before = emulator_state()->count[EMULATED_HOST_ALLOCATION];
  for (size_t j = 0; j < COUNT; j++) CHECK_OK(N_VDotProdMultiLocal(1, s.v[0], s.v, &buffer[j]));
  CHECK_EQ(emulator_state()->count[EMULATED_HOST_ALLOCATION] - before, COUNT);
  destroy_distributed(&s);
}
#endif

#if !GNOMON_SUNDIALS_HAS_COMMUNICATOR_TYPE || SUNDIALS_MPI_ENABLED
// The ranks order the two collectives differently, which only separate communicators allow.
TEST(the_callers_collectives_on_the_vectors_communicator_do_not_meet_its_own) {
  const int rank = start_mpi();
  const Separate s = new_separate(MPI_COMM_WORLD, 1, 3);
#if GNOMON_SUNDIALS_HAS_COMMUNICATOR_TYPE
  MPI_Comm communicator = N_VGetCommunicator(s.v);
#else
  MPI_Comm communicator = *(MPI_Comm*)N_VGetCommunicator(s.v);
#endif
  int ranks = 1;
  MPI_Request own = MPI_REQUEST_NULL;
  if (rank != 0)
    CHECK_OK(MPI_Iallreduce(MPI_IN_PLACE, &ranks, 1, MPI_INT, MPI_SUM, communicator, &own));
  CHECK_EQ(N_VMaxNorm(s.v), 3);
  if (rank == 0)
    CHECK_OK(MPI_Iallreduce(MPI_IN_PLACE, &ranks, 1, MPI_INT, MPI_SUM, communicator, &own));
  CHECK_OK(MPI_Wait(&own, MPI_STATUS_IGNORE));
  CHECK_EQ(ranks, RANKS);
  free_separate(s);
}
#endif
