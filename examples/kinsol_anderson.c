// Solves x = (a + x^2) / 2 for a range of a by KINSOL's fixed-point iteration, first plain and then
// with Anderson acceleration. From x = 0 the exact answer is 1 - sqrt(1 - a).
//
// It shows the variant of the acceleration that suits a GPU: classical Gram-Schmidt takes its dot
// products together, so the host waits for the device less often than with the default.
// It still waits several times an iteration, so it pays where the function is costly.
#include <kinsol/kinsol.h>
#include <math.h>

#include "common/example.h"

enum { LENGTH = 200, ANDERSON_DEPTH = 5 };

// The plain iteration slows down as a nears 1.
static double constant(size_t i) { return 0.95 * (double)(i + 1) / LENGTH; }
static double exact(size_t i) { return 1 - sqrt(1 - constant(i)); }

static int next_iterate(N_Vector x, N_Vector next, void* a) {
  N_VProd(x, x, next);
  N_VLinearSum(0.5, a, 0.5, next, next);
  return 0;
}

// Returns the number of iterations. `depth` is how many earlier ones each draws on.
static long solve(N_Vector x, N_Vector a, long depth, SUNContext sunctx) {
  void* kinsol = KINCreate(sunctx);
  N_Vector scale = N_VClone(x);
  REQUIRE(kinsol && scale);
  N_VConst(0, x);
  N_VConst(1, scale);
  CHECK(KINSetMAA(kinsol, depth));  // these two size the workspace, so they precede KINInit
  CHECK(KINSetOrthAA(kinsol, KIN_ORTH_CGS2));
  CHECK(KINInit(kinsol, next_iterate, x));
  CHECK(KINSetUserData(kinsol, a));
  CHECK(KINSetFuncNormTol(kinsol, SUN_RCONST(1e-10)));
  CHECK(KINSol(kinsol, x, KIN_FP, scale, scale));
  CHECK(Gnomon_GetFailure(x));

  long iterations = 0;
  CHECK(KINGetNumNonlinSolvIters(kinsol, &iterations));
  printf("Depth %ld: %ld iterations\n", depth, iterations);
  KINFree(&kinsol);
  N_VDestroy(scale);
  return iterations;
}

int main(void) {
  choose_backend();
  SUNContext sunctx = new_context();
  N_Vector x = new_vector(LENGTH, sunctx);
  N_Vector a = N_VClone(x);
  REQUIRE(a);
  fill(a, constant);

  const long plain = solve(x, a, 0, sunctx);
  bool right = is_small("the plain x", error_of(x, exact), 1e-8);
  const long accelerated = solve(x, a, ANDERSON_DEPTH, sunctx);
  right &= is_small("the accelerated x", error_of(x, exact), 1e-8);
  right &= verdict("Acceleration saves iterations", accelerated < plain);

  N_VDestroy(a);
  N_VDestroy(x);
  CHECK(SUNContext_Free(&sunctx));
  return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
