// The low-synchronisation GMRES on the MPI vector.
#include <stdlib.h>

#include "support/distributed.h"
#include "support/spgmr.h"

enum { DEPTH = 40 };  // more dot products than one kernel takes

// The data is the diagonal and then the weights, whose norm a difference quotient would ask for.
static int measure_and_multiply(void* data, N_Vector x, N_Vector product) {
  N_Vector* vectors = data;
  CHECK_LT(fabs((double)N_VWrmsNorm(x, vectors[1]) * sqrt(N) - 1), 1e-3);
  return multiply_by_diagonal(vectors[0], x, product);
}

// Returns the collectives of the solve. The eigenvalues have both signs, so convergence is slow and
// one projection an iteration is enough.
static int solve(N_Vector* v, size_t first, int depth, int restarts, GmresOutcome* outcome) {
  Real diagonal[N];
  for (size_t i = 0; i < N; i++) diagonal[i] = (Real)(i % 2 ? 1 : -1) * (Real)(i + 10);
  CHECK_OK(N_VBufUnpack(v[2], diagonal + first));
  N_VConst(1, v[1]);
  N_VConst(3, v[3]);
  SUNLinearSolver gmres = new_spgmr(v[0], (GmresSettings){SUN_PREC_NONE, depth, restarts, v + 2,
                                                          measure_and_multiply, NULL, v[3], v[3]});
  CHECK_OK(setenv("GNOMON_GMRES", "low-sync", 1));
  CHECK_OK(Gnomon_ChooseGMRESFromEnvironment(gmres));
  CHECK_OK(unsetenv("GNOMON_GMRES"));
  const int before = collectives;
  *outcome = solve_from_zero(gmres, v[0], v[1], SUN_RCONST(1e-6));
  const int count = collectives - before;
  CHECK_OK(SUNLinSolFree(gmres));

  N_VProd(v[2], v[0], v[4]);
  N_VAddConst(v[4], -1, v[4]);
  CHECK_LT(fabs((double)(N_VWL2Norm(v[4], v[3]) / outcome->residual) - 1), 1e-6);
  return count;
}

TEST(a_cycle_takes_one_collective_and_one_more_for_each_iteration) {
  Distributed s;
  CHECK(distribute(&s, &partitions[0], GNOMON_SUMS_ORDERED, true));
  GmresOutcome outcome;
  CHECK_EQ(solve(s.v, s.first, DEPTH, 1, &outcome), 2 * (1 + DEPTH));
  CHECK_EQ(outcome.code, SUNLS_RES_REDUCED);
  CHECK_EQ(outcome.iterations, 2 * DEPTH);
  destroy_distributed(&s);
}

TEST(a_binned_solve_has_the_bits_of_an_ordinary_vector_on_any_partition) {
  for (size_t p = 0; p < COUNT_OF(partitions); p++) {
    describe_case("partition %zu", p);
    Distributed s;
    if (!distribute(&s, &partitions[p], GNOMON_SUMS_BINNED, p % 2 == 0)) continue;
    GmresOutcome whole;
    GmresOutcome distributed;
    (void)solve(s.whole->vectors, 0, 4, 1, &whole);
    (void)solve(s.v, s.first, 4, 1, &distributed);
    CHECK_BITS(distributed.residual, whole.residual);
    check_local(&s, s.v[0], N_VGetArrayPointer(s.whole->vectors[0]));
    destroy_distributed(&s);
  }
}
