// Puts Gnomon's solve into an SPGMR object. SPGMR's functions are in the integrators' libraries,
// which this library does not link, so it goes through the object's op table and public content.
#include "common/environment.h"
#include "nvector/cuda/gmres/solve.h"
#include "nvector/cuda/vector.h"

// Before 7.8, SUNDIALS treats an unknown error code as success. So this returns none of the codes
// for a missing callback, which the integrators do not know.
static int check_solve(SUNLinearSolver solver, N_Vector x, N_Vector b) {
  static const char function[] = "SUNLinSolSolve";
  SUNLinearSolverContent_SPGMR spgmr = solver->content;
  if (!spgmr->V || !x || !b)
    return gn_report(solver->sunctx, function, SUN_ERR_ARG_CORRUPT, "%s",
                     spgmr->V ? "a vector is NULL"
                              : "GMRES has no basis: SUNLinSolInitialize failed or was not called");
  if (!spgmr->ATimes) {
    gn_report(solver->sunctx, function, SUN_ERR_ARG_CORRUPT,
              "GMRES has no product function: call SUNLinSolSetATimes");
    return SUNLS_ATIMES_FAIL_UNREC;
  }
  if (spgmr->pretype != SUN_PREC_NONE && !spgmr->Psolve) {
    gn_report(solver->sunctx, function, SUN_ERR_ARG_CORRUPT,
              "GMRES has no preconditioner: set one, or make the solver with SUN_PREC_NONE");
    return SUNLS_PSOLVE_FAIL_UNREC;
  }
  return 0;
}

static int solve(SUNLinearSolver solver, SUNMatrix A, N_Vector x, N_Vector b, GnReal tolerance) {
  (void)A;
  SUNLinearSolverContent_SPGMR spgmr = solver->content;
  const bool x_is_zero = spgmr->zeroguess != SUNFALSE;
  spgmr->zeroguess = SUNFALSE;  // it holds for one solve
  spgmr->numiters = 0;
  int code = check_solve(solver, x, b);
  if (code == 0) code = gn_gmres_solve(&(GnSystem){spgmr, x, b, tolerance}, x_is_zero);
  spgmr->last_flag = code;
  return code;
}

// A solver that wraps an SPGMR object may report its id, as the block preconditioner does. Its
// content is another struct, though, so what the op table sets and gets is not in SPGMR's fields.
// The field that is tried first is near the start, since that struct may be small.
static bool has_spgmr_content(SUNLinearSolver solver) {
  SUNLinearSolverContent_SPGMR spgmr = solver->content;
  if (!spgmr || !solver->ops->setzeroguess || !solver->ops->resid) return false;
  const sunbooleantype before = spgmr->zeroguess;
  if (before != SUNFALSE && before != SUNTRUE) return false;
  (void)SUNLinSolSetZeroGuess(solver, !before);
  const bool follows = spgmr->zeroguess == !before;
  (void)SUNLinSolSetZeroGuess(solver, follows && before);
  return follows && SUNLinSolResid(solver) == spgmr->vtemp;
}

static SUNErrCode check_spgmr(SUNLinearSolver solver, const char* function) {
  if (!solver || !solver->ops)
    return gn_report(NULL, function, SUN_ERR_ARG_CORRUPT, "the solver is NULL");
  if (!solver->ops->getid || SUNLinSolGetID(solver) != SUNLINEARSOLVER_SPGMR)
    return gn_report(solver->sunctx, function, SUN_ERR_ARG_WRONGTYPE,
                     "the solver was not made by SUNLinSol_SPGMR");
  if (!has_spgmr_content(solver))
    return gn_report(solver->sunctx, function, SUN_ERR_ARG_WRONGTYPE,
                     "the solver only wraps an SPGMR object: pass the SPGMR object itself");
  return SUN_SUCCESS;
}

SUNErrCode Gnomon_UseLowSyncGMRES(SUNLinearSolver spgmr) {
  const SUNErrCode code = check_spgmr(spgmr, __func__);
  if (code == SUN_SUCCESS) spgmr->ops->solve = solve;
  return code;
}

SUNErrCode Gnomon_ChooseGMRESFromEnvironment(SUNLinearSolver spgmr) {
  static const GnSpelling spellings[] = {{"sundials", 0}, {"low-sync", 1}, {NULL, 0}};
  static const GnVariable variable = {"GNOMON_GMRES", "sundials or low-sync", spellings};
  const SUNErrCode code = check_spgmr(spgmr, __func__);
  if (code != SUN_SUCCESS) return code;
  if (!gn_is_vector(gn_local_or_self(SUNLinSolResid(spgmr)))) return SUN_SUCCESS;
  int low_sync = 0;
  if (!gn_read_variable(&variable, spgmr->sunctx, __func__, &low_sync))
    return SUN_ERR_ARG_OUTOFRANGE;
  if (low_sync) spgmr->ops->solve = solve;
  return SUN_SUCCESS;
}
