// Solves y' = -y^2 + k (1 / (c + t) - y), y(0) = 1 / c with an implicit-explicit method of ARKODE.
// The second term pulls y towards 1 / (c + t), which is the exact answer whatever k is.
//
// It shows how to split a problem: that term is stiff, with k up to 10000, and is taken implicitly,
// by GMRES with a preconditioner made of vector operations. The first is taken explicitly.
#include <arkode/arkode_arkstep.h>
#include <math.h>
#include <sunlinsol/sunlinsol_spgmr.h>

#include "common/arkode_names.h"
#include "common/example.h"

enum { LENGTH = 200, END = 1 };

typedef struct {
  N_Vector k, c;
} Problem;

static double stiffness(size_t i) { return pow(10, (double)(i % 5)); }
static double offset(size_t i) { return 1 + (double)i / LENGTH; }
static double exact(size_t i) { return 1 / (offset(i) + END); }

static int explicit_part(sunrealtype t, N_Vector y, N_Vector rate, void* user_data) {
  (void)t, (void)user_data;
  N_VProd(y, y, rate);
  N_VScale(-1, rate, rate);
  return 0;
}

static int implicit_part(sunrealtype t, N_Vector y, N_Vector rate, void* user_data) {
  const Problem* problem = user_data;
  N_VAddConst(problem->c, t, rate);
  N_VInv(rate, rate);
  N_VLinearSum(1, rate, -1, y, rate);
  N_VProd(problem->k, rate, rate);
  return 0;
}

// Solves (I - gamma J) z = r, where J = -k is the Jacobian of the implicit part alone.
static int precondition(sunrealtype t, N_Vector y, N_Vector rate, N_Vector r, N_Vector z,
                        sunrealtype gamma, sunrealtype tolerance, int side, void* user_data) {
  (void)t, (void)y, (void)rate, (void)tolerance, (void)side;
  const Problem* problem = user_data;
  N_VScale(gamma, problem->k, z);
  N_VAddConst(z, 1, z);
  N_VDiv(r, z, z);
  return 0;
}

int main(void) {
  choose_backend();
  SUNContext sunctx = new_context();
  N_Vector y = new_vector(LENGTH, sunctx);
  Problem problem = {.k = N_VClone(y), .c = N_VClone(y)};
  REQUIRE(problem.k && problem.c);
  fill(problem.k, stiffness);
  fill(problem.c, offset);
  N_VInv(problem.c, y);

  sunrealtype t = 0;
  void* arkode = ARKStepCreate(explicit_part, implicit_part, t, y, sunctx);
  SUNLinearSolver gmres = SUNLinSol_SPGMR(y, SUN_PREC_LEFT, 0, sunctx);
  REQUIRE(arkode && gmres);
  CHECK(Gnomon_UseLowSyncGMRES(gmres));
  CHECK(ARKodeSetUserData(arkode, &problem));
  CHECK(ARKodeSStolerances(arkode, SUN_RCONST(1e-5), SUN_RCONST(1e-9)));
  CHECK(ARKodeSetLinearSolver(arkode, gmres, NULL));
  CHECK(ARKodeSetPreconditioner(arkode, NULL, precondition));
  CHECK(ARKodeSetLinear(arkode, 0));  // the implicit part is linear in y: one Newton step will do
  // Land on the end: interpolating to it would use the rates, where k magnifies every error.
  CHECK(ARKodeSetStopTime(arkode, END));
  REQUIRE(ARKodeEvolve(arkode, END, y, &t, ARK_NORMAL) >= 0);  // stopping may give a positive flag
  CHECK(Gnomon_GetFailure(y));

  long steps = 0;
  CHECK(ARKodeGetNumSteps(arkode, &steps));
  printf("%ld steps, where an explicit method needs thousands to stay stable\n", steps);
  const bool right = is_small("y", error_of(y, exact), 1e-4);

  ARKodeFree(&arkode);
  CHECK(SUNLinSolFree(gmres));
  N_VDestroy(problem.c);
  N_VDestroy(problem.k);
  N_VDestroy(y);
  CHECK(SUNContext_Free(&sunctx));
  return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
