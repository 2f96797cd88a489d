#include "support/spgmr.h"

#include <stdlib.h>

typedef SUNLinearSolverContent_SPGMR Content;

#ifdef SUNDIALS_SINGLE_PRECISION
// The single-precision tests run over a SUNDIALS that works in doubles, and whose SPGMR therefore
// has another layout. This stand-in has the memory and the operations that Gnomon's solve needs.

static SUNLinearSolver_ID get_id(SUNLinearSolver solver) {
  (void)solver;
  return SUNLINEARSOLVER_SPGMR;
}

static SUNErrCode set_zero_guess(SUNLinearSolver solver, sunbooleantype on) {
  ((Content)solver->content)->zeroguess = on;
  return SUN_SUCCESS;
}

static N_Vector get_residual(SUNLinearSolver solver) { return ((Content)solver->content)->vtemp; }

static SUNErrCode destroy(SUNLinearSolver solver) {
  Content c = solver->content;
  N_VDestroyVectorArray(c->V, c->maxl + 1);
  N_VDestroy(c->xcor);
  N_VDestroy(c->vtemp);
  for (int k = 0; k <= c->maxl; k++) free(c->Hes[k]);
  void* arrays[] = {c->Hes, c->givens, c->yg, c->cv, c->Xv, c};
  for (size_t k = 0; k < COUNT_OF(arrays); k++) free(arrays[k]);
  SUNLinSolFreeEmpty(solver);
  return SUN_SUCCESS;
}

static void* allocate(size_t count, size_t size) {
  void* memory = calloc(count, size);
  CHECK(memory);
  return memory;
}

SUNLinearSolver new_spgmr(N_Vector y, GmresSettings settings) {
  const size_t depth = (size_t)settings.depth;
  Content c = allocate(1, sizeof *c);
  *c = (struct _SUNLinearSolverContent_SPGMR){.maxl = settings.depth,
                                              .pretype = settings.side,
                                              .max_restarts = settings.restarts,
                                              .ATimes = settings.multiply,
                                              .ATData = settings.data,
                                              .Psolve = settings.precondition,
                                              .PData = settings.data,
                                              .s1 = settings.s1,
                                              .s2 = settings.s2,
                                              .V = N_VCloneVectorArray(settings.depth + 1, y),
                                              .Hes = allocate(depth + 1, sizeof(Real*)),
                                              .givens = allocate(2 * depth, sizeof(Real)),
                                              .xcor = N_VClone(y),
                                              .yg = allocate(depth + 1, sizeof(Real)),
                                              .vtemp = N_VClone(y),
                                              .cv = allocate(depth + 1, sizeof(Real)),
                                              .Xv = allocate(depth + 1, sizeof(N_Vector))};
  for (size_t k = 0; k <= depth; k++) c->Hes[k] = allocate(depth, sizeof(Real));
  SUNLinearSolver solver = SUNLinSolNewEmpty(sunctx);
  solver->content = c;
  solver->ops->getid = get_id;
  solver->ops->setzeroguess = set_zero_guess;
  solver->ops->resid = get_residual;
  solver->ops->free = destroy;
  return solver;
}
#else
SUNLinearSolver new_spgmr(N_Vector y, GmresSettings settings) {
  SUNLinearSolver solver = SUNLinSol_SPGMR(y, settings.side, settings.depth, sunctx);
  CHECK_OK(SUNLinSol_SPGMRSetMaxRestarts(solver, settings.restarts));
  CHECK_OK(SUNLinSolSetATimes(solver, settings.data, settings.multiply));
  CHECK_OK(SUNLinSolSetPreconditioner(solver, settings.data, NULL, settings.precondition));
  CHECK_OK(SUNLinSolSetScalingVectors(solver, settings.s1, settings.s2));
  CHECK_OK(SUNLinSolInitialize(solver));
  return solver;
}
#endif

SUNLinearSolver new_low_sync_gmres(N_Vector y, GmresSettings settings) {
  SUNLinearSolver solver = new_spgmr(y, settings);
  CHECK_OK(Gnomon_UseLowSyncGMRES(solver));
  return solver;
}

// It goes around SUNDIALS's generic functions, which would take a float for a double.
GmresOutcome solve_from_guess(SUNLinearSolver gmres, N_Vector x, N_Vector b, Real tolerance) {
  const int code = gmres->ops->solve(gmres, NULL, x, b, tolerance);
  Content c = gmres->content;
  CHECK_EQ(c->last_flag, code);
  CHECK(!c->zeroguess);
  return (GmresOutcome){code, c->numiters, c->resnorm};
}

GmresOutcome solve_from_zero(SUNLinearSolver gmres, N_Vector x, N_Vector b, Real tolerance) {
  N_VConst(0, x);
  CHECK_OK(SUNLinSolSetZeroGuess(gmres, SUNTRUE));
  return solve_from_guess(gmres, x, b, tolerance);
}

int multiply_by_diagonal(void* diagonal, N_Vector x, N_Vector product) {
  N_VProd(diagonal, x, product);
  return 0;
}
