// Solves with binned sums have the same bits however the MPI vector is partitioned.
#include <kinsol/kinsol.h>
#include <math.h>

#include "support/decay.h"
#include "support/distributed.h"
#include "support/vectors.h"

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

// The first `count` partitions give the bits that one rank does on the host backend.
static void check_solver(void (*solve)(N_Vector, N_Vector), size_t count, Real* reference) {
  (void)start_mpi();
  CHECK_OK(Gnomon_SetBackend(GNOMON_BACKEND_HOST));
  N_Vector local = N_VNew_Cuda(N, sunctx);
  CHECK_OK(Gnomon_SetBackend(GNOMON_BACKEND_UNSET));
  CHECK_OK(Gnomon_SetSums(local, GNOMON_SUMS_BINNED));
  N_Vector y = Gnomon_NewMPIVector(MPI_COMM_SELF, local, sunctx);
  N_Vector minus_k = N_VClone(y);
  start_local_decay(y, minus_k, 0);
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
    start_local_decay(s.v[0], s.v[1], s.first);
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
