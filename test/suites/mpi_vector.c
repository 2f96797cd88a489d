// The MPI vector, on four ranks. Every rank draws the same random data, so each can hold the whole
// problem in an ordinary vector beside its local one.
#include <gnomon/mpi_vector.h>
#include <kinsol/kinsol.h>
#include <math.h>
#include <sunlinsol/sunlinsol_spgmr.h>

#include "support/decay.h"
#include "support/kinds.h"
#include "support/pool.h"
#include "support/ranks.h"
#include "support/vectors.h"

#ifdef GNOMON_EMULATED
#include <emulator.h>
#endif

enum { RANKS = 4, N = 150, VECTORS = 5 };

// Rank r has the elements from cut[r] to cut[r + 1].
typedef struct {
  int ranks;
  size_t cut[RANKS + 1];
} Partition;

static const Partition partitions[] = {{4, {0, 1, 101, 101, N}},
                                       {1, {0, N}},
                                       {2, {0, 75, N}},
                                       {3, {0, 0, 149, N}},
                                       {4, {0, 37, 75, 112, N}}};

// Counted where MPI sees them, through its profiling interface.
static int collectives;

int MPI_Iallreduce(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                   MPI_Comm comm, MPI_Request* request) {
  collectives++;
  return PMPI_Iallreduce(sendbuf, recvbuf, count, datatype, op, comm, request);
}

int MPI_Allreduce(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                  MPI_Comm comm) {
  collectives++;
  return PMPI_Allreduce(sendbuf, recvbuf, count, datatype, op, comm);
}

static int tests_of_requests;

int MPI_Test(MPI_Request* request, int* flag, MPI_Status* status) {
  tests_of_requests++;
  return PMPI_Test(request, flag, status);
}

typedef struct {
  int rank;
  size_t first, length;
  N_Vector local, root;
  N_Vector v[VECTORS];  // clones
  Pool* whole;
} Distributed;

// False on a rank that the partition leaves out.
static bool distribute(Distributed* s, const Partition* partition, GnomonSums sums, bool deferred) {
  MPI_Comm communicator = MPI_COMM_NULL;
  s->rank = start_mpi();
  s->whole = new_host_pool(VECTORS, N);
  fill_at_random(s->whole, ORDINARY);
  CHECK_OK(MPI_Comm_split(MPI_COMM_WORLD, s->rank < partition->ranks ? 0 : MPI_UNDEFINED, 0,
                          &communicator));
  if (communicator == MPI_COMM_NULL) {
    free_pool(s->whole);
    return false;
  }
  s->first = partition->cut[s->rank];
  s->length = partition->cut[s->rank + 1] - s->first;
  s->local = N_VNew_Cuda((sunindextype)s->length, sunctx);
  // Small blocks are quick to emulate.
  set_policy(s->local, &(Policy){.stream_block = 32, .reduce_block = 32}, NULL);
  CHECK_OK(Gnomon_SetSums(s->local, sums));
  CHECK_OK(Gnomon_SetDeferred(s->local, deferred));
  s->root = Gnomon_NewMPIVector(communicator, s->local, sunctx);
  CHECK(s->root);
  CHECK_EQ(MPI_Comm_free(&communicator), MPI_SUCCESS);
  for (size_t k = 0; k < VECTORS; k++) {
    s->v[k] = N_VClone(s->root);
    CHECK_OK(Gnomon_SetSums(s->whole->vectors[k], sums));
    CHECK_OK(N_VBufUnpack(s->v[k], N_VGetArrayPointer(s->whole->vectors[k]) + s->first));
  }
  return true;
}

static void destroy_distributed(Distributed* s) {
  N_VDestroy(s->root);
  for (size_t k = 0; k < VECTORS; k++) N_VDestroy(s->v[k]);
  DESTROY(s->local);
  free_pool(s->whole);
}

static void check_local(const Distributed* s, N_Vector v, const Real* whole) {
  Real values[N];
  CHECK_OK(N_VBufPack(v, values));
  for (size_t i = 0; i < s->length; i++) CHECK_BITS(values[i], whole[s->first + i]);
}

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

// ---- Solves

// With a fixed point of 1 / (1 - minus_k).
static int relax(N_Vector y, N_Vector next, void* minus_k) {
  N_VProd(minus_k, y, next);
  N_VLinearSum((Real)0.25, next, (Real)0.75, y, next);
  N_VAddConst(next, (Real)0.25, next);
  return 0;
}

// These ways to orthogonalise use the single-buffer reductions.
static void solve_with_kinsol(N_Vector y, N_Vector minus_k, int orthogonalisation) {
  N_Vector ones = N_VClone(y);
  N_VConst(1, ones);
  void* solver = KINCreate(sunctx);
  CHECK_EQ(KINSetMAA(solver, 4), 0);
  CHECK_EQ(KINSetOrthAA(solver, orthogonalisation), 0);
  CHECK_EQ(KINInit(solver, relax, y), 0);
  CHECK_EQ(KINSetUserData(solver, minus_k), 0);
  CHECK_EQ(KINSol(solver, y, KIN_FP, ones, ones), KIN_SUCCESS);
  KINFree(&solver);
  N_VDestroy(ones);
}

static void with_icwy(N_Vector y, N_Vector minus_k) {
  solve_with_kinsol(y, minus_k, KIN_ORTH_ICWY);
}
static void with_dcgs2(N_Vector y, N_Vector minus_k) {
  solve_with_kinsol(y, minus_k, KIN_ORTH_DCGS2);
}

static void start(N_Vector y, N_Vector minus_k, size_t first) {
  Real rates[N];
  for (size_t i = 0; i < N; i++) rates[i] = -3 * (Real)i / N;
  CHECK_OK(N_VBufUnpack(minus_k, rates + first));
  N_VConst(1, y);
}

// The first `count` partitions give the bits that one rank does on the host backend.
static void check_solver(void (*solve)(N_Vector, N_Vector), size_t count, Real* reference) {
  (void)start_mpi();
  CHECK_OK(Gnomon_SetBackend(GNOMON_BACKEND_HOST));
  N_Vector local = N_VNew_Cuda(N, sunctx);
  CHECK_OK(Gnomon_SetBackend(GNOMON_BACKEND_UNSET));
  CHECK_OK(Gnomon_SetSums(local, GNOMON_SUMS_BINNED));
  N_Vector y = Gnomon_NewMPIVector(MPI_COMM_SELF, local, sunctx);
  N_Vector minus_k = N_VClone(y);
  start(y, minus_k, 0);
  solve(y, minus_k);
  CHECK_OK(N_VBufPack(y, reference));
  N_VDestroy(minus_k);
  N_VDestroy(y);
  DESTROY(local);

  for (size_t p = 0; p < count; p++) {
    describe_case("partition %zu", p);
    Distributed s;
    const bool deferred = p % 2 == 0;
    if (!distribute(&s, &partitions[p], GNOMON_SUMS_BINNED, deferred)) continue;
    start(s.v[0], s.v[1], s.first);
    solve(s.v[0], s.v[1]);
    check_local(&s, s.v[0], reference);
    CHECK_EQ((counter_of(s.local, GNOMON_COUNTER_BYTES_SAVED) > 0), (deferred && s.length > 0));
    CHECK_OK(Gnomon_GetMPIFailure(s.v[0]));
    destroy_distributed(&s);
  }
}

TEST(a_binned_cvode_solve_has_the_same_bits_on_one_to_four_ranks) {
  Real solution[N];
  check_solver(solve_with_cvode, COUNT_OF(partitions), solution);
  CHECK(is_decayed(solution, N, 1));
}

TEST(binned_arkode_and_ida_solves_have_the_same_bits_on_any_partition) {
  Real solution[N];
  check_solver(solve_with_arkode, 1, solution);
  CHECK(is_decayed(solution, N, 1));
  check_solver(solve_with_ida, 1, solution);
  CHECK(is_decayed(solution, N, 1));
  for (int way = 0; way < 2; way++) {
    check_solver(way == 0 ? with_icwy : with_dcgs2, 1, solution);
    for (size_t i = 0; i < N; i++)
      CHECK_LT(fabs((double)solution[i] * (1 + 3.0 * (double)i / N) - 1), 1e-3);
  }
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

// ---- Requests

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

// ---- Several vectors that are not clones of each other

typedef struct {
  N_Vector local, v;
} Separate;

static Separate new_separate(MPI_Comm communicator, sunindextype length, Real value) {
  Separate s = {new_ramp(length, value, 0), NULL};
  s.v = Gnomon_NewMPIVector(communicator, s.local, sunctx);
  CHECK(s.v);
  return s;
}

static void free_separate(Separate s) {
  N_VDestroy(s.v);
  DESTROY(s.local);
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

TEST(operands_on_different_communicators_are_refused) {
  (void)start_mpi();
  const Separate world = new_separate(MPI_COMM_WORLD, 4, 1);
  const Separate congruent = new_separate(MPI_COMM_WORLD, 4, 2);
  const Separate alone = new_separate(MPI_COMM_SELF, 4, 2);
  CHECK_EQ(N_VDotProd(world.v, congruent.v), 8 * RANKS);
  CHECK_NAN(N_VDotProd(world.v, alone.v));
  CHECK_REPORT("N_VDotProd: the second input is on a different communicator");
  N_VScale(3, alone.v, congruent.v);
  CHECK_RAMP(congruent.local, 2, 0);
  CHECK_NAN(N_VMin(congruent.v));
  CHECK_REPORT("N_VScale: the output is on a different communicator");
  free_separate(world);
  free_separate(congruent);
  free_separate(alone);
}

enum { REFUSALS = 8 };

static void be_refused(int way, N_Vector x, N_Vector bad) {
  Real value = 1;
  switch (way) {
  case 0: N_VLinearSum(1, x, 1, bad, x); break;
  case 1: N_VScale(1, bad, x); break;
  case 2: N_VScale(1, x, bad); break;
  case 3: CHECK_OK(N_VConstVectorArray(0, 1, &x)); break;
  case 4: CHECK_NAN(N_VDotProdLocal(x, bad)); break;
  case 5: CHECK_OK(N_VDotProdMultiLocal(1, x, &x, NULL)); break;
  case 6: CHECK_OK(N_VDotProdMultiLocal(0, x, &x, &value)); break;
  default: CHECK_NE(N_VBufUnpack(x, NULL), SUN_SUCCESS);
  }
}

TEST(every_refusal_on_one_rank_reaches_all_every_time) {
  const int rank = start_mpi();
  const Separate x = new_separate(MPI_COMM_WORLD, 4, 1);
  const Separate bad = new_separate(MPI_COMM_WORLD, 3, 1);
  for (int round = 0; round < 2 * REFUSALS; round++) {
    describe_case("round %d", round);
    if (rank == 1) be_refused(round % REFUSALS, x.v, bad.v);
    CHECK_NAN(N_VL1Norm(x.v));
    CHECK(take_reports());
    CHECK_OK(Gnomon_ClearMPIFailure(x.v));
    CHECK_OK(Gnomon_ClearMPIFailure(bad.v));
    CHECK_EQ(N_VL1Norm(x.v), 4 * RANKS);
  }
  free_separate(x);
  free_separate(bad);
}

// ---- Failures

static void check_all_fail_until_cleared(Distributed* s) {
  Real dots[2] = {0};
  CHECK_NAN(N_VL1Norm(s->v[0]));
  CHECK_REPORT("N_VL1Norm: the values cannot be trusted");
  CHECK_NE(N_VDotProdMulti(2, s->v[0], s->v, dots), 0);
  CHECK_NAN(dots[1]);
  CHECK(!N_VInvTest(s->v[1], s->v[2]));
  CHECK_NE(Gnomon_GetMPIFailure(s->v[0]), SUN_SUCCESS);
  CHECK(take_reports());
  CHECK_OK(Gnomon_ClearMPIFailure(s->v[0]));
  N_VConst(1, s->v[0]);
  CHECK_EQ(N_VL1Norm(s->v[0]), N);
  CHECK_OK(Gnomon_GetMPIFailure(s->v[0]));
}

TEST(a_mistake_on_one_rank_reaches_all) {
  Distributed s;
  CHECK(distribute(&s, partitions, GNOMON_SUMS_ORDERED, false));
  CHECK_NAN(N_VDotProd(s.rank == 1 ? s.local : s.v[1], s.v[0]));
  CHECK_REPORT(s.rank == 1 ? "N_VDotProd: the first input is not an MPI vector"
                           : "failed on at least one rank");
  check_all_fail_until_cleared(&s);

  // Success, or a solver would stop on this rank alone.
  if (s.rank == 3) {
    CHECK_OK(N_VScaleVectorArray(1, NULL, s.v, s.v));
    CHECK(take_reports());
  }
  check_all_fail_until_cleared(&s);

  if (s.rank == 2) CHECK_OK(Gnomon_SetSums(Gnomon_GetLocalVector(s.v[3]), GNOMON_SUMS_BINNED));
  CHECK_NAN(N_VL1Norm(s.v[3]));
  CHECK_REPORT("the ranks differ");
  check_all_fail_until_cleared(&s);
  destroy_distributed(&s);
}

TEST(a_vector_is_made_on_all_ranks_or_on_none) {
  const int rank = start_mpi();
  N_Vector local = N_VNew_Cuda(5, sunctx);
  CHECK(!Gnomon_NewMPIVector(MPI_COMM_WORLD, rank == 2 ? NULL : local, sunctx));
  CHECK_REPORT("could not be made on 1 of the ranks");
  CHECK(!Gnomon_NewMPIVector(MPI_COMM_NULL, local, sunctx) && !Gnomon_GetLocalVector(local));
  CHECK_REPORT("the communicator is MPI_COMM_NULL\n");
  DESTROY(local);
}

#ifdef GNOMON_EMULATED
static void fail_soon(const Distributed* s, EmulatedKind kind, size_t delay) {
  if (s->rank == 1) emulator_state()->fail_at[kind] = emulator_state()->count[kind] + delay;
}

TEST(a_failed_launch_on_one_rank_fails_the_solve_on_all) {
  for (size_t delay = 1; delay < 90; delay += 8) {
    describe_case("launch %zu", delay);
    Distributed s;
    CHECK(distribute(&s, partitions, GNOMON_SUMS_ORDERED, delay % 16 == 1));
    start(s.v[0], s.v[1], s.first);
    fail_soon(&s, EMULATED_LAUNCH, delay);
    SUNLinearSolver gmres = SUNLinSol_SPGMR(s.v[0], SUN_PREC_NONE, 0, sunctx);
    void* cvode = CVodeCreate(CV_BDF, sunctx);
    CHECK_OK(CVodeInit(cvode, decay, 0, s.v[0]));
    CHECK_LT(run_cvode(cvode, s.v[0], s.v[1], gmres, NULL, 1), 0);
    CVodeFree(&cvode);
    CHECK_OK(SUNLinSolFree(gmres));
    CHECK(take_reports());
    check_all_fail_until_cleared(&s);
    destroy_distributed(&s);
  }
}

TEST(a_device_fault_or_lack_of_memory_on_one_rank_reaches_all) {
  Distributed s;
  CHECK(distribute(&s, partitions, GNOMON_SUMS_ORDERED, false));
  fail_soon(&s, EMULATED_ALLOCATION, 1);
  CHECK(!s.v[0]->ops->nvclone(s.v[0]));  // before SUNDIALS 7.1, N_VClone crashes on NULL
  CHECK_REPORT("could not be made on 1 of the ranks");

  GnomonMPIRequest request = NULL;
  Real norm = 0;
  fail_soon(&s, EMULATED_HOST_ALLOCATION, 1);
  if (Gnomon_BeginMPIReduction(GNOMON_MIN, s.v[0], NULL, NULL, &request) == SUN_SUCCESS) {
    CHECK_EQ(Gnomon_WaitMPIRequest(&request, &norm), SUN_ERR_MALLOC_FAIL);
    CHECK_NAN(norm);
  }
  check_all_fail_until_cleared(&s);

  fail_soon(&s, EMULATED_KERNEL_RUN, 1);
  CHECK_NAN(N_VMaxNorm(s.v[0]));
  CHECK_REPORT("failed on at least one rank");
  emulator_reset();
  destroy_distributed(&s);
}
#endif
