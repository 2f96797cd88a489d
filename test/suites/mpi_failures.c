// A refused call or a failure on one of four ranks reaches them all.
#include <sunlinsol/sunlinsol_spgmr.h>

#include "support/decay.h"
#include "support/distributed.h"
#include "support/vectors.h"

#ifdef GNOMON_EMULATED
#include <emulator.h>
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

// SUNDIALS 7 checks the last error after many calls, and would stop on this rank alone.
static void check_no_last_error(void) {
#if GNOMON_SUNDIALS_HAS_HANDLERS
  CHECK_OK(SUNContext_PeekLastError(sunctx));
#endif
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
    check_no_last_error();
    CHECK_NAN(N_VL1Norm(x.v));
    CHECK(take_reports());
    CHECK_OK(Gnomon_ClearMPIFailure(x.v));
    CHECK_OK(Gnomon_ClearMPIFailure(bad.v));
    CHECK_EQ(N_VL1Norm(x.v), 4 * RANKS);
  }
  free_separate(x);
  free_separate(bad);
}

TEST(a_solver_can_be_made_on_a_vector_with_a_sticky_error) {
  const int rank = start_mpi();
  const Separate x = new_separate(MPI_COMM_WORLD, 4, 1);
  const Separate bad = new_separate(MPI_COMM_WORLD, 3, 1);
  if (rank == 1) N_VScale(1, x.v, bad.v);
  CHECK_NAN(N_VL1Norm(x.v));
  N_Vector* clones = N_VCloneVectorArray(2, x.v);
  CHECK(clones);
  check_no_last_error();
  CHECK(take_reports());
  N_VDestroyVectorArray(clones, 2);
  free_separate(x);
  free_separate(bad);
}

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

  sunindextype index = 0;
  CHECK_NE(Gnomon_FindLargestWeighted(s.rank == 0 ? s.local : s.v[1], s.v[0], &index), 0);
  CHECK_EQ(index, -1);
  CHECK_REPORT("Gnomon_FindLargestWeighted: the values cannot be trusted");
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

TEST(ranks_that_disagree_on_the_norm_or_misuse_it_all_fail) {
  Distributed s;
  CHECK(distribute(&s, partitions, GNOMON_SUMS_ORDERED, false));
  if (s.length == 0) CHECK_OK(Gnomon_SetErrorNorm(s.v[3], GNOMON_ERROR_NORM_MAX));
  CHECK_NAN(N_VWrmsNorm(s.v[3], s.v[0]));
  CHECK_REPORT("their error norm");
  check_all_fail_until_cleared(&s);

  CHECK_OK(Gnomon_SetErrorNorm(s.v[3], GNOMON_ERROR_NORM_MAX));
  CHECK_NAN(N_VDotProd(s.v[3], s.v[3]));
  CHECK_REPORT("SetLSNormFactor");
  check_all_fail_until_cleared(&s);
  destroy_distributed(&s);
}

TEST(a_vector_is_made_on_all_ranks_or_on_none) {
  const int rank = start_mpi();
  N_Vector local = N_VNew_Cuda(5, sunctx);
  CHECK(!Gnomon_NewMPIVector(MPI_COMM_WORLD, rank == 2 ? NULL : local, sunctx));
  CHECK_REPORT("could not be made on 1 of the ranks");
  CHECK(!Gnomon_NewMPIVector(MPI_COMM_NULL, local, sunctx));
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
    start_local_decay(s.v[0], s.v[1], s.first);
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
