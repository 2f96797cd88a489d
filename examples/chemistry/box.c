#include "box.h"

#include <cvode/cvode.h>
#include <gnomon/block_jacobian.h>
#include <sunlinsol/sunlinsol_spgmr.h>

#include "common/example.h"
#include "reactions.h"

typedef struct {
  GnomonOrder order;
  SUNMatrix A;
  SUNLinearSolver lu;
} Box;

static int run_kinetics(const Box* box, N_Vector y, sunrealtype* rates, sunrealtype* jacobian) {
  Kinetics kinetics = {(size_t)N_VGetLength(y) / SPECIES, box->order,
                       .y = Gnomon_BorrowDeviceArray(y)};
  kinetics.rates = rates;
  kinetics.jacobian = jacobian;
  // On the vector's own stream, the kernel is in order with the solver's operations.
  if (is_on_gpu(y)) return launch_result(react_on_gpu(kinetics, stream_of(y)));
  for (size_t cell = 0; cell < kinetics.cells; cell++) react_in(cell, &kinetics);
  return 0;
}

static int rhs(sunrealtype t, N_Vector y, N_Vector rates, void* box) {
  (void)t;
  return run_kinetics(box, y, Gnomon_BorrowDeviceArray(rates), NULL);
}

// ---- The preconditioner: I - gamma J in each cell. With transport between the cells, GMRES would
// make up for what this leaves out.

static int set_up(sunrealtype t, N_Vector y, N_Vector rates, sunbooleantype may_reuse,
                  sunbooleantype* updated, sunrealtype gamma, void* data) {
  (void)t, (void)rates, (void)may_reuse;
  const Box* box = data;
  *updated = SUNTRUE;
  if (SUNMatZero(box->A) != 0 || run_kinetics(box, y, NULL, Gnomon_GetBlockValues(box->A)) != 0 ||
      SUNMatScaleAddI(-gamma, box->A) != 0)
    return -1;
  return SUNLinSolSetup(box->lu,
                        box->A);  // positive for a singular block, so CVODE tries a shorter step
}

static int precondition(sunrealtype t, N_Vector y, N_Vector rates, N_Vector r, N_Vector z,
                        sunrealtype gamma, sunrealtype tolerance, int side, void* data) {
  (void)t, (void)y, (void)rates, (void)gamma, (void)side;
  const Box* box = data;
  return SUNLinSolSolve(box->lu, box->A, z, r, tolerance);
}

// ---- The solve

long solve_box(N_Vector y, GnomonOrder order, Method method, sunrealtype end) {
  void* cvode = CVodeCreate(CV_BDF, y->sunctx);
  SUNMatrix A = Gnomon_NewBlockMatrix(y, SPECIES, order);
  SUNLinearSolver lu = Gnomon_NewBlockLU(y, A);
  REQUIRE(cvode && A && lu);
  Box box = {order, A, lu};
  CHECK(CVodeInit(cvode, rhs, 0, y));
  CHECK(CVodeSetUserData(cvode, &box));
  CHECK(CVodeSStolerances(cvode, SUN_RCONST(1e-5), SUN_RCONST(1e-10)));

  SUNLinearSolver gmres = NULL;
  if (method == DIRECT) {
    CHECK(CVodeSetLinearSolver(cvode, lu, A));
    CHECK(Gnomon_CVodeUseBlockJacobian(cvode, A, rhs, NULL));
  } else {
    gmres = SUNLinSol_SPGMR(y, SUN_PREC_LEFT, 0, y->sunctx);
    REQUIRE(gmres);
    CHECK(CVodeSetLinearSolver(cvode, gmres, NULL));
    CHECK(CVodeSetPreconditioner(cvode, set_up, precondition));
  }

  sunrealtype t = 0;
  long steps = 0;
  CHECK(CVode(cvode, end, y, &t, CV_NORMAL));
  CHECK(Gnomon_GetFailure(y));
  CHECK(CVodeGetNumSteps(cvode, &steps));
  CVodeFree(&cvode);
  CHECK(SUNLinSolFree(gmres));
  CHECK(SUNLinSolFree(lu));
  SUNMatDestroy(A);
  return steps;
}
