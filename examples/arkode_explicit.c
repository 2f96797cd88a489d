// Solves y' = -2 k t y, y(0) = 1 for a range of k, with a fifth-order explicit Runge-Kutta method
// of ARKODE. The exact answer is exp(-k t^2).
//
// It shows a right-hand side made of vector operations, which needs no kernel of its own and runs
// on either backend, and a vector as the user's data.
#include <arkode/arkode_erkstep.h>
#include <math.h>

#include "common/arkode_names.h"
#include "common/example.h"

enum { LENGTH = 500, END = 1 };

static double coefficient(size_t i) { return 3 * (double)(i + 1) / LENGTH; }
static double exact(size_t i) { return exp(-coefficient(i) * END * END); }

static int rhs(sunrealtype t, N_Vector y, N_Vector rate, void* k) {
  N_VProd(k, y, rate);
  N_VScale(-2 * t, rate, rate);
  return 0;
}

int main(void) {
  choose_backend();
  SUNContext sunctx = new_context();
  N_Vector y = new_vector(LENGTH, sunctx);
  // A clone shares y's queue, so kernel fusion can join the right-hand side to the solver's work.
  N_Vector k = N_VClone(y);
  REQUIRE(k);
  N_VConst(1, y);
  fill(k, coefficient);

  sunrealtype t = 0;
  void* arkode = ERKStepCreate(rhs, t, y, sunctx);
  REQUIRE(arkode);
  CHECK(ARKodeSetUserData(arkode, k));
  CHECK(ARKodeSetOrder(arkode, 5));
  CHECK(ARKodeSStolerances(arkode, SUN_RCONST(1e-8), SUN_RCONST(1e-10)));
  CHECK(ARKodeEvolve(arkode, END, y, &t, ARK_NORMAL));
  CHECK(Gnomon_GetFailure(y));  // ARKODE cannot know of a launch that failed after its last norm
  const bool right = is_small("y", error_of(y, exact), 1e-6);

  ARKodeFree(&arkode);
  N_VDestroy(k);
  N_VDestroy(y);
  CHECK(SUNContext_Free(&sunctx));
  return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
