// Krylov solvers with the block LU as their preconditioner, on one rank.
#include <cvode/cvode.h>
#include <nvector/nvector_manyvector.h>
#include <sunlinsol/sunlinsol_spbcgs.h>
#include <sunlinsol/sunlinsol_spfgmr.h>
#include <sunlinsol/sunlinsol_spgmr.h>
#include <sunlinsol/sunlinsol_sptfqmr.h>

#include "support/ring.h"
#include "support/vectors.h"

// Without the preconditioner, the stiff species would take several iterations in each solve.
static void solve_and_check(Ring* ring, RingMethod method, Real* values) {
  CHECK_OK(solve_ring(ring, method));
  check_ring(ring, method, values);
  CHECK_LE(ring->linear_iterations, 2 * ring->newton_iterations);
}

TEST(each_of_sundialss_solvers_takes_it) {
  for (RingMethod method = 0; method < IMEX_DIRECT; method++) {
    describe_case("method %d", (int)method);
    Real values[RING_LENGTH];
    Ring ring = {.y = N_VNew_Cuda(RING_LENGTH, sunctx)};
    CHECK_OK(Gnomon_SetDeferred(ring.y, method % 2 == 0));
    solve_and_check(&ring, method, values);
    CHECK_GT(ring.linear_iterations, 0);
    DESTROY(ring.y);
  }
}

TEST(it_takes_other_krylov_solvers_and_the_users_jacobian) {
  Ring rings[] = {{.new_krylov = SUNLinSol_SPFGMR},
                  {.new_krylov = SUNLinSol_SPBCGS},
                  {.new_krylov = SUNLinSol_SPTFQMR},
                  {.jacobian = ring_jacobian}};
  for (size_t r = 0; r < COUNT_OF(rings); r++) {
    describe_case("ring %zu", r);
    Real values[RING_LENGTH];
    rings[r].y = N_VNew_Cuda(RING_LENGTH, sunctx);
    solve_and_check(&rings[r], CVODE_KRYLOV, values);
    DESTROY(rings[r].y);
  }
}

static N_Vector first_part(N_Vector v) { return N_VGetSubvector_ManyVector(v, 0); }

TEST(a_many_vector_needs_to_have_one_part) {
  N_Vector parts[] = {N_VNew_Cuda(RING_LENGTH, sunctx), N_VNew_Cuda(RING_LENGTH, sunctx)};
  Real values[RING_LENGTH];
  Ring ring = {N_VNew_ManyVector(1, parts, sunctx), .local = first_part};
  solve_and_check(&ring, CVODE_KRYLOV, values);
  solve_and_check(&ring, IMEX_DIRECT, values);
  N_Vector both = N_VNew_ManyVector(2, parts, sunctx);
  CHECK(!Gnomon_NewBlockMatrix(both, RING_SPECIES, GNOMON_ORDER_BY_CELL));
  CHECK_REPORT("a ManyVector of one part");
  N_VDestroy(both);
  N_VDestroy(ring.y);
  DESTROY(parts[0], parts[1]);
}

// ---- Mistakes

typedef enum { NO_SIDE, NO_MATRIX, WHOLE_FUNCTION, MISTAKES } Mistake;

static int own_preconditioner(Real t, N_Vector y, N_Vector rate, N_Vector r, N_Vector z, Real gamma,
                              Real tolerance, int side, void* data) {
  (void)t, (void)y, (void)rate, (void)gamma, (void)tolerance, (void)side, (void)data;
  N_VScale(1, r, z);
  return 0;
}

TEST(each_likely_mistake_ends_in_a_message) {
  static const char* const messages[MISTAKES] = {"Make it with SUN_PREC_LEFT", "in place of NULL",
                                                 "only the function's cell-local part"};
  for (Mistake mistake = 0; mistake < MISTAKES; mistake++) {
    Real t = 0;
    Ring ring = {.y = N_VNew_Cuda(RING_LENGTH, sunctx)};
    start_ring(&ring);
    SUNLinearSolver gmres =
        SUNLinSol_SPGMR(ring.y, mistake == NO_SIDE ? SUN_PREC_NONE : SUN_PREC_LEFT, 0, sunctx);
    SUNMatrix A = Gnomon_NewBlockMatrix(ring.y, RING_SPECIES, GNOMON_ORDER_BY_CELL);
    SUNLinearSolver solver = Gnomon_NewBlockPreconditioned(gmres, ring.y, A);
    void* cvode = CVodeCreate(CV_BDF, sunctx);
    CHECK_OK(CVodeInit(cvode, ring_rates, 0, ring.y));
    CHECK_OK(CVodeSetUserData(cvode, &ring));
    CHECK_OK(CVodeSStolerances(cvode, SUN_RCONST(1e-5), 0));
    CHECK_OK(CVodeSetLinearSolver(cvode, solver, mistake == NO_MATRIX ? NULL : A));
    if (mistake != NO_MATRIX)
      CHECK_OK(Gnomon_CVodeUseBlockJacobian(
          cvode, A, mistake == WHOLE_FUNCTION ? ring_rates : ring_reactions, NULL));
    CHECK_LT(CVode(cvode, 1, ring.y, &t, CV_NORMAL), 0);
    CHECK_SOLVER_REPORT(messages[mistake]);

    CHECK_NE(CVodeSetPreconditioner(cvode, NULL, own_preconditioner), 0);
    CHECK_SOLVER_REPORT("cannot take another");
    CVodeFree(&cvode);
    CHECK_OK(SUNLinSolFree(solver));
    CHECK_OK(SUNLinSolFree(gmres));
    SUNMatDestroy(A);
    DESTROY(ring.y);
  }
}

TEST(the_constructor_needs_a_krylov_solver_and_keeps_a_filled_matrix) {
  N_Vector y = new_ramp(2, 1, 0);
  SUNMatrix A = Gnomon_NewBlockMatrix(y, 1, GNOMON_ORDER_BY_CELL);
  SUNLinearSolver lu = Gnomon_NewBlockLU(y, A);
  SUNLinearSolver gmres = SUNLinSol_SPGMR(y, SUN_PREC_LEFT, 0, sunctx);
  CHECK(!Gnomon_NewBlockPreconditioned(lu, y, A));
  CHECK_REPORT("not a Krylov solver");
  CHECK(!Gnomon_NewBlockPreconditioned(NULL, y, A));
  CHECK_REPORT("the first argument is NULL");

  CHECK_OK(Gnomon_CopyBlocksToDevice(A, (Real[]){2, 0}));
  SUNLinearSolver solver = Gnomon_NewBlockPreconditioned(gmres, y, A);
  CHECK_EQ(SUNLinSolGetID(solver), SUNLINEARSOLVER_SPGMR);
  CHECK_EQ(SUNLinSolSetup(solver, A), SUNLS_LUFACT_FAIL);
  CHECK_EQ(Gnomon_GetSingularBlock(solver), 1);
  CHECK_EQ(Gnomon_FindNonFiniteBlock(solver, A), 1);
  CHECK_OK(SUNLinSolFree(solver));
  CHECK_OK(SUNLinSolFree(gmres));
  CHECK_OK(SUNLinSolFree(lu));
  SUNMatDestroy(A);
  DESTROY(y);
}
