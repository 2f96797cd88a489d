// The block matrix, its solvers and its Jacobian on four ranks, of which one has no cells.
#include "support/distributed.h"
#include "support/ring.h"
#include "support/vectors.h"

#ifdef GNOMON_TEST_MPIPLUSX
#include <nvector/nvector_mpiplusx.h>
#endif
#ifdef GNOMON_EMULATED
#include <emulator.h>
#endif

static const size_t first_cells[RANKS + 1] = {0, 1, 5, 5, RING_CELLS};

// Each value has one term that is not zero, so the sums are exact.
static void gather(Real* values) {
  CHECK_OK(PMPI_Allreduce(MPI_IN_PLACE, values, RING_LENGTH,
                          sizeof(Real) == sizeof(double) ? MPI_DOUBLE : MPI_FLOAT, MPI_SUM,
                          MPI_COMM_WORLD));
}

static N_Vector new_binned(size_t cells) {
  N_Vector v = N_VNew_Cuda((sunindextype)(cells * RING_SPECIES), sunctx);
  set_policy(v, &(Policy){.stream_block = 32, .reduce_block = 32}, NULL);  // quick to emulate
  CHECK_OK(Gnomon_SetSums(v, GNOMON_SUMS_BINNED));
  return v;
}

static Ring new_ring(N_Vector (*wrap)(MPI_Comm, N_Vector, SUNContext),
                     N_Vector (*local)(N_Vector)) {
  const int rank = start_mpi();
  N_Vector y = wrap(MPI_COMM_WORLD, new_binned(first_cells[rank + 1] - first_cells[rank]), sunctx);
  const Ring ring = {y, first_cells[rank], local, .gather = gather};
  start_ring(&ring);
  return ring;
}

static void free_ring(const Ring* ring) {
  N_Vector local = ring->local(ring->y);
  N_VDestroy(ring->y);
  DESTROY(local);
}

TEST(every_method_gives_the_bits_of_one_rank) {
  for (RingMethod method = 0; method < RING_METHODS; method++) {
    describe_case("method %d", (int)method);
    Ring shared = new_ring(Gnomon_NewMPIVector, Gnomon_GetLocalVector);
    Real values[RING_LENGTH];
    CHECK_OK(solve_ring(&shared, method));
    check_ring(&shared, method, values);
    free_ring(&shared);

    Real expected[RING_LENGTH];
    CHECK_OK(Gnomon_SetBackend(GNOMON_BACKEND_HOST));
    Ring alone = {.y = new_binned(RING_CELLS)};
    CHECK_OK(solve_ring(&alone, method));
    check_ring(&alone, method, expected);
    CHECK_OK(Gnomon_SetBackend(GNOMON_BACKEND_UNSET));
    for (size_t i = 0; i < RING_LENGTH; i++) CHECK_BITS(values[i], expected[i]);
    DESTROY(alone.y);
  }
}

// ---- Failures on one rank

typedef struct {
  Ring ring;
  N_Vector weights;
  SUNMatrix A;
  SUNLinearSolver lu;
} Blocks;

static Blocks new_blocks(Ring ring) {
  Blocks b = {ring, N_VClone(ring.y),
              Gnomon_NewBlockMatrix(ring.y, RING_SPECIES, GNOMON_ORDER_BY_CELL), NULL};
  N_VConst(1000, b.weights);
  b.lu = Gnomon_NewBlockLU(ring.y, b.A);
  CHECK(b.lu);
  return b;
}

static void free_blocks(const Blocks* b) {
  CHECK_OK(SUNLinSolFree(b->lu));
  SUNMatDestroy(b->A);
  N_VDestroy(b->weights);
  free_ring(&b->ring);
}

static int fill(Blocks* b, GnomonOdeFn f) {
  return Gnomon_FillOdeJacobian(b->A, f, &b->ring, 0, b->ring.y, 1, b->weights, NULL, NULL);
}

// Diffusion, but only within this rank and only on rank 1.
static int interacting_on_rank_1(Real t, N_Vector y, N_Vector rate, void* data) {
  Ring ring = *(const Ring*)data;
  ring.gather = NULL;
  return (start_mpi() == 1 ? ring_rates : ring_reactions)(t, y, rate, &ring);
}

// It communicates, so the ranks would hang if one of them stopped calling it.
static int gathering_reactions(Real t, N_Vector y, N_Vector rate, void* ring) {
  CHECK_OK(PMPI_Barrier(MPI_COMM_WORLD));
  return ring_reactions(t, y, rate, ring);
}

static void check_flags_agree(Ring ring) {
  const int rank = start_mpi();
  Blocks b = new_blocks(ring);
  CHECK_OK(fill(&b, ring_reactions));  // the first also clones its work vectors
  const int before = collectives;
  CHECK_OK(fill(&b, ring_reactions));
  CHECK_EQ(collectives, before + 1);
  CHECK_OK(SUNLinSolSetup(b.lu, b.A));
  CHECK_EQ(collectives, before + 2);
  CHECK_OK(SUNLinSolSolve(b.lu, b.A, b.weights, b.ring.y, 0));
  CHECK_EQ(collectives, before + 2);
  N_VConst(1000, b.weights);

  b.ring.reaction_flag = rank == 2 ? 7 : 0;
  CHECK_EQ(fill(&b, gathering_reactions), 1);
  CHECK_EQ(SUNLinSolSolve(b.lu, b.A, b.weights, b.ring.y, 0), SUNLS_PACKAGE_FAIL_REC);
  if (rank == 0) b.ring.reaction_flag = -7;
  CHECK_EQ(fill(&b, gathering_reactions), -1);
  if (rank != 0) CHECK_REPORT("it failed on 1 of the other ranks");
  b.ring.reaction_flag = 0;
  CHECK_EQ(fill(&b, interacting_on_rank_1), -1);
  CHECK_REPORT(rank == 1 ? "the cells interact" : "it failed on 1 of the other ranks");

  CHECK_OK(SUNMatZero(b.A));
  if (rank != 3) CHECK_OK(SUNMatScaleAddI(0, b.A));
  CHECK_EQ(SUNLinSolSetup(b.lu, b.A), SUNLS_LUFACT_FAIL);
  CHECK_EQ(Gnomon_GetSingularBlock(b.lu), rank == 3 ? 0 : -1);

  // Success, or a solver would stop on this rank alone.
  if (rank == 1) CHECK_OK(SUNMatCopy(b.A, NULL));
  CHECK_LT(SUNLinSolSetup(b.lu, b.A), 0);
  CHECK(take_reports());
  free_blocks(&b);
}

TEST(every_rank_gets_the_same_flag_for_one_collective) {
  check_flags_agree(new_ring(Gnomon_NewMPIVector, Gnomon_GetLocalVector));
}

static int reaction_calls;

static int counted_reactions(Real t, N_Vector y, N_Vector rate, void* ring) {
  reaction_calls++;
  return ring_reactions(t, y, rate, ring);
}

// Data that every rank allocates again may move on some ranks only.
TEST(ranks_call_the_function_equally_often_when_the_user_data_moves_on_one) {
  Blocks b = new_blocks(new_ring(Gnomon_NewMPIVector, Gnomon_GetLocalVector));
  CHECK_OK(fill(&b, counted_reactions));
  Blocks moved = b;
  reaction_calls = 0;
  CHECK_OK(fill(start_mpi() == 1 ? &moved : &b, counted_reactions));
  int most_calls = 0;
  CHECK_OK(PMPI_Allreduce(&reaction_calls, &most_calls, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD));
  CHECK_EQ(reaction_calls, most_calls);
  free_blocks(&b);
}

TEST(a_matrix_and_a_solver_are_made_on_all_ranks_or_on_none) {
  const int rank = start_mpi();
  const Blocks b = new_blocks(new_ring(Gnomon_NewMPIVector, Gnomon_GetLocalVector));
  CHECK(!Gnomon_NewBlockMatrix(b.ring.y, rank == 3 ? 4 : 2, GNOMON_ORDER_BY_CELL));
  CHECK_REPORT(rank == 3 ? "not a positive multiple" : "it failed on 1 of the other ranks");
  CHECK(!Gnomon_NewBlockLU(b.ring.y, rank == 0 ? NULL : b.A));
  CHECK(take_reports());
  free_blocks(&b);
}

TEST(a_refused_solve_reaches_all_ranks_with_the_next_reduction) {
  const int rank = start_mpi();
  Blocks b = new_blocks(new_ring(Gnomon_NewMPIVector, Gnomon_GetLocalVector));
  CHECK_OK(fill(&b, ring_reactions));
  CHECK_OK(SUNLinSolSetup(b.lu, b.A));
  if (rank == 1) CHECK_OK(SUNMatScaleAddI(1, b.A));
  CHECK_OK(SUNLinSolSolve(b.lu, b.A, b.weights, b.ring.y, 0));
  CHECK_NAN(N_VMaxNorm(b.weights));
  CHECK(take_reports());
  free_blocks(&b);
}

#ifdef GNOMON_TEST_MPIPLUSX
TEST(mpiplusx_is_served_too) {
  const RingMethod methods[] = {CVODE_KRYLOV, KINSOL_KRYLOV, IMEX_DIRECT};
  for (size_t m = 0; m < COUNT_OF(methods); m++) {
    Ring ring = new_ring(N_VMake_MPIPlusX, N_VGetLocalVector_MPIPlusX);
    Real values[RING_LENGTH];
    CHECK_OK(solve_ring(&ring, methods[m]));
    check_ring(&ring, methods[m], values);
    free_ring(&ring);
  }
  check_flags_agree(new_ring(N_VMake_MPIPlusX, N_VGetLocalVector_MPIPlusX));
}
#endif

#ifdef GNOMON_EMULATED
TEST(a_failed_launch_on_one_rank_fails_the_solve_on_all) {
  for (size_t delay = 1; delay < 100; delay += 7) {
    describe_case("launch %zu", delay);
    Ring ring = new_ring(Gnomon_NewMPIVector, Gnomon_GetLocalVector);
    if (start_mpi() == 1)
      emulator_state()->fail_at[EMULATED_LAUNCH] = emulator_state()->count[EMULATED_LAUNCH] + delay;
    CHECK_LT(solve_ring(&ring, delay % 2 ? CVODE_KRYLOV : IMEX_DIRECT), 0);
    CHECK(take_reports());
    free_ring(&ring);
  }
}
#endif
