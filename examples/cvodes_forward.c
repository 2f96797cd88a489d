// Solves y' = r y - c y^2 with CVODES, together with the forward sensitivities dy/dr and dy/dc, and
// compares all three with the exact ones of common/logistic.h.
//
// It shows arrays of vectors. CVODES works on all the sensitivities with one array operation, which
// Gnomon runs as one launch.
#include <cvodes/cvodes.h>
#include <cvodes/cvodes_diag.h>

#include "common/example.h"
#include "common/logistic.h"

enum { LENGTH = 200 };
enum { GROWTH, CROWDING, PARAMETERS };

// s' = (df/dy) s + df/dp, where df/dr = y and df/dc = -y^2.
static int sensitivity_rhs(int count, sunrealtype t, N_Vector y, N_Vector rate, N_Vector* s,
                           N_Vector* s_rate, void* user_data, N_Vector square, N_Vector spare) {
  (void)t, (void)rate, (void)user_data, (void)spare;
  for (int p = 0; p < count; p++) logistic_jacobian_times(y, s[p], s_rate[p]);
  N_VProd(y, y, square);
  N_VLinearSum(1, s_rate[GROWTH], 1, y, s_rate[GROWTH]);
  N_VLinearSum(1, s_rate[CROWDING], -1, square, s_rate[CROWDING]);
  return 0;
}

int main(void) {
  choose_backend();
  SUNContext sunctx = new_context();
  N_Vector y = new_vector(LENGTH, sunctx);
  N_Vector* s = N_VCloneVectorArray(PARAMETERS, y);
  REQUIRE(s);
  fill(y, logistic_initial);
  CHECK(N_VConstVectorArray(PARAMETERS, 0, s));  // y(0) depends on neither parameter

  sunrealtype t = 0;
  void* cvodes = CVodeCreate(CV_ADAMS, sunctx);
  REQUIRE(cvodes);
  CHECK(CVodeInit(cvodes, logistic_rhs, t, y));
  CHECK(CVodeSStolerances(cvodes, SUN_RCONST(1e-7), SUN_RCONST(1e-7)));
  CHECK(CVDiag(cvodes));
  CHECK(CVodeSensInit(cvodes, PARAMETERS, CV_STAGGERED, sensitivity_rhs, s));
  CHECK(CVodeSensEEtolerances(cvodes));
  CHECK(CVodeSetSensErrCon(cvodes, SUNTRUE));
  CHECK(CVode(cvodes, LOGISTIC_END, y, &t, CV_NORMAL));
  CHECK(CVodeGetSens(cvodes, &t, s));
  CHECK(Gnomon_GetFailure(y));  // which answers for its clones too

  bool right = is_small("y", error_of(y, logistic_final), 1e-5);
  right &= is_small("dy/dr", error_of(s[GROWTH], logistic_by_growth), 1e-5);
  right &= is_small("dy/dc", error_of(s[CROWDING], logistic_by_crowding), 1e-5);

  CVodeFree(&cvodes);
  N_VDestroyVectorArray(s, PARAMETERS);
  N_VDestroy(y);
  CHECK(SUNContext_Free(&sunctx));
  return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
