// Stops a solve of common/logistic.h halfway, and finishes it in another process.
//
//   checkpoint save FILE      solves the first half, and writes the state
//   checkpoint resume FILE    solves the rest, and compares with a solve that never stopped
//
// It shows N_VBufPack and N_VBufUnpack (file.c). They restore a vector to the bit, even on the
// other backend, but nothing that a solver keeps besides. The whole solve repeats here because it
// uses a Runge-Kutta method with a fixed step, whose only state is t and y. An adaptive step or
// CVODE's history would start afresh, and agree only to the tolerance, unless the solve that never
// stops is re-initialised at the same time.
#include <arkode/arkode_erkstep.h>
#include <string.h>

#include "common/arkode_names.h"
#include "common/example.h"
#include "common/logistic.h"
#include "file.h"

enum { LENGTH = 300, HALFWAY = LOGISTIC_END / 2 };
static const sunrealtype step = SUN_RCONST(0.0625);  // a power of two, so that times are exact

static void advance(N_Vector y, sunrealtype t, sunrealtype end, SUNContext sunctx) {
  void* arkode = ERKStepCreate(logistic_rhs, t, y, sunctx);
  REQUIRE(arkode);
  // Some methods carry their last stage into the next step. This one carries nothing.
  CHECK(ERKStepSetTableNum(arkode, ARKODE_ZONNEVELD_5_3_4));
  CHECK(ARKodeSetFixedStep(arkode, step));
  // ARK_ONE_STEP returns the solver's own state, where ARK_NORMAL would interpolate.
  while (t < end) CHECK(ARKodeEvolve(arkode, end, y, &t, ARK_ONE_STEP));
  CHECK(Gnomon_GetFailure(y));
  ARKodeFree(&arkode);
}

static bool save(const char* path, N_Vector y, SUNContext sunctx) {
  fill(y, logistic_initial);
  advance(y, 0, HALFWAY, sunctx);
  if (!write_checkpoint(path, HALFWAY, y)) return false;
  printf("Saved t = %d in %s\n", HALFWAY, path);
  return true;
}

static bool resume(const char* path, N_Vector y, SUNContext sunctx) {
  sunrealtype t = 0;
  if (!read_checkpoint(path, &t, y)) return false;
  if (!(t >= 0 && t <= LOGISTIC_END)) stop("%s: the time %g is outside the solve", path, (double)t);
  printf("Resuming from t = %g\n", (double)t);
  advance(y, t, LOGISTIC_END, sunctx);

  N_Vector unbroken = new_vector(LENGTH, sunctx);
  fill(unbroken, logistic_initial);
  advance(unbroken, 0, LOGISTIC_END, sunctx);
  bool right = is_small("y", error_of(y, logistic_final), 1e-5);
  right &= verdict("The same bits as without a stop", have_same_bits(y, unbroken));
  N_VDestroy(unbroken);
  return right;
}

int main(int argc, char** argv) {
  const bool saving = argc == 3 && strcmp(argv[1], "save") == 0;
  const bool resuming = argc == 3 && strcmp(argv[1], "resume") == 0;
  if (!saving && !resuming) {
    (void)fprintf(stderr, "usage: checkpoint save FILE\n       checkpoint resume FILE\n");
    return EXIT_USAGE;
  }
  choose_backend();
  SUNContext sunctx = new_context();
  N_Vector y = new_vector(LENGTH, sunctx);
  const bool ok = saving ? save(argv[2], y, sunctx) : resume(argv[2], y, sunctx);
  N_VDestroy(y);
  CHECK(SUNContext_Free(&sunctx));
  return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
