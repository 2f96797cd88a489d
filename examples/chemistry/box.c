#include "box.h"

#include <cvode/cvode.h>
#include <gnomon/block_jacobian.h>
#include <sunlinsol/sunlinsol_spgmr.h>

#include "common/example.h"
#include "reactions.h"

static int run_kinetics(const GnomonOrder* order, N_Vector y, sunrealtype* rates,
                        sunrealtype* jacobian) {
  Kinetics kinetics = {(size_t)N_VGetLength(y) / SPECIES, *order, .y = Gnomon_BorrowDeviceArray(y)};
  kinetics.rates = rates;
  kinetics.jacobian = jacobian;
  // On the vector's own stream, the kernel is in order with the solver's operations.
  if (is_on_gpu(y)) return launch_result(react_on_gpu(kinetics, stream_of(y)));
  for (size_t cell = 0; cell < kinetics.cells; cell++) react_in(cell, &kinetics);
  return 0;
}

static int rhs(sunrealtype t, N_Vector y, N_Vector rates, void* order) {
  (void)t;
  return run_kinetics(order, y, Gnomon_BorrowDeviceArray(rates), NULL);
}

// J has been zeroed.
static int jacobian(sunrealtype t, N_Vector y, N_Vector rates, SUNMatrix J, void* order, N_Vector a,
                    N_Vector b, N_Vector c) {
  (void)t, (void)rates, (void)a, (void)b, (void)c;
  return run_kinetics(order, y, NULL, Gnomon_GetBlockValues(J));
}

// All cells share one step size, which the largest weighted error decides.
static sunindextype limiting_cell(void* cvode, N_Vector y, GnomonOrder order) {
  N_Vector errors = N_VClone(y);
  N_Vector weights = N_VClone(y);
  REQUIRE(errors && weights);
  sunindextype index = 0;
  CHECK(CVodeGetEstLocalErrors(cvode, errors));
  CHECK(CVodeGetErrWeights(cvode, weights));
  CHECK(Gnomon_FindLargestWeighted(errors, weights, &index));
  N_VDestroy(errors);
  N_VDestroy(weights);
  return order == GNOMON_ORDER_BY_CELL ? index / SPECIES : index % (N_VGetLength(y) / SPECIES);
}

Outcome solve_box(N_Vector y, GnomonOrder order, Method method, sunrealtype end) {
  void* cvode = CVodeCreate(CV_BDF, y->sunctx);
  SUNMatrix A = Gnomon_NewBlockMatrix(y, SPECIES, order);
  SUNLinearSolver gmres = method == DIRECT ? NULL : SUNLinSol_SPGMR(y, SUN_PREC_LEFT, 0, y->sunctx);
  SUNLinearSolver solver =
      method == DIRECT ? Gnomon_NewBlockLU(y, A) : Gnomon_NewBlockPreconditioned(gmres, y, A);
  REQUIRE(cvode && solver);
  if (gmres) CHECK(Gnomon_UseLowSyncGMRES(gmres));
  CHECK(CVodeInit(cvode, rhs, 0, y));
  CHECK(CVodeSetUserData(cvode, &order));
  CHECK(CVodeSStolerances(cvode, SUN_RCONST(1e-5), SUN_RCONST(1e-10)));
  // CVODE's own first step comes from a norm of all cells, so one NaN would spread to every block.
  CHECK(CVodeSetInitStep(cvode, SUN_RCONST(1e-8)));
  CHECK(CVodeSetLinearSolver(cvode, solver, A));
  CHECK(method == DIRECT ? Gnomon_CVodeUseBlockJacobian(cvode, A, rhs, NULL)
                         : CVodeSetJacFn(cvode, jacobian));

  sunrealtype t = 0;
  Outcome outcome = {.solved = CVode(cvode, end, y, &t, CV_NORMAL) == CV_SUCCESS};
  CHECK(Gnomon_GetFailure(y));
  CHECK(CVodeGetNumSteps(cvode, &outcome.steps));
  outcome.cell =
      outcome.solved ? limiting_cell(cvode, y, order) : Gnomon_FindNonFiniteBlock(solver, A);
  CVodeFree(&cvode);
  CHECK(SUNLinSolFree(solver));
  CHECK(SUNLinSolFree(gmres));
  SUNMatDestroy(A);
  return outcome;
}
