// Finds the gradient of G = |y(T)|^2 / 2, where y' = r y - c y^2, by the adjoint method of CVODES,
// and compares it with the exact one from common/logistic.h. One backward solve of
//
//   a' = -(df/dy)^T a,  a(T) = y(T)
//
// gives a(0) = dG/dy(0) for every initial value at once, and dG/dr as the integral of a . df/dr.
//
// It shows that CVODES's checkpoints, being clones of y, stay on the device.
#include <cvodes/cvodes.h>
#include <cvodes/cvodes_diag.h>

#include "common/example.h"
#include "common/logistic.h"

enum { LENGTH = 200, STEPS_PER_CHECKPOINT = 20 };
static const sunrealtype tolerance = SUN_RCONST(1e-7);

static double exact_by_initial(size_t i) { return logistic_final(i) * logistic_by_initial(i); }

static double exact_by_growth(size_t only_element) {
  (void)only_element;
  double sum = 0;
  for (size_t i = 0; i < LENGTH; i++) sum += logistic_final(i) * logistic_by_growth(i);
  return sum;
}

static int adjoint_rhs(sunrealtype t, N_Vector y, N_Vector a, N_Vector rate, void* user_data) {
  (void)t, (void)user_data;
  logistic_jacobian_times(y, a, rate);
  N_VScale(-1, rate, rate);
  return 0;
}

// df/dr is y. The sign makes up for integrating from T down to 0.
static int integrand(sunrealtype t, N_Vector y, N_Vector a, N_Vector rate, void* user_data) {
  (void)t, (void)user_data;
  N_VConst(-N_VDotProd(a, y), rate);
  return 0;
}

static void solve_forward(void* cvodes, N_Vector y) {
  sunrealtype t = 0;
  int checkpoints = 0;
  CHECK(CVodeInit(cvodes, logistic_rhs, t, y));
  CHECK(CVodeSStolerances(cvodes, tolerance, tolerance));
  CHECK(CVDiag(cvodes));
  CHECK(CVodeAdjInit(cvodes, STEPS_PER_CHECKPOINT, CV_HERMITE));
  CHECK(CVodeF(cvodes, LOGISTIC_END, y, &t, CV_NORMAL, &checkpoints));
  printf("Checkpoints left by the forward solve: %d\n", checkpoints);
}

// Takes a and the integral from their values at T to those at 0.
static void solve_backward(void* cvodes, N_Vector a, N_Vector integral) {
  sunrealtype t = LOGISTIC_END;
  int which = 0;
  CHECK(CVodeCreateB(cvodes, CV_ADAMS, &which));
  CHECK(CVodeInitB(cvodes, which, adjoint_rhs, t, a));
  CHECK(CVodeSStolerancesB(cvodes, which, tolerance, tolerance));
  CHECK(CVDiagB(cvodes, which));
  CHECK(CVodeQuadInitB(cvodes, which, integrand, integral));
  REQUIRE(CVodeB(cvodes, 0, CV_NORMAL) >= 0);  // a positive flag says that it reached the start
  CHECK(CVodeGetB(cvodes, which, &t, a));
  CHECK(CVodeGetQuadB(cvodes, which, &t, integral));
}

int main(void) {
  choose_backend();
  SUNContext sunctx = new_context();
  N_Vector y = new_vector(LENGTH, sunctx);
  N_Vector integral = new_vector(1, sunctx);
  N_Vector a = N_VClone(y);
  void* cvodes = CVodeCreate(CV_ADAMS, sunctx);
  REQUIRE(a && cvodes);

  fill(y, logistic_initial);
  solve_forward(cvodes, y);
  N_VScale(1, y, a);
  N_VConst(0, integral);
  solve_backward(cvodes, a, integral);
  CHECK(Gnomon_GetFailure(y));
  CHECK(Gnomon_GetFailure(integral));  // it is no clone of y, so it has its own sticky error

  bool right = is_small("dG/dy(0)", error_of(a, exact_by_initial), 1e-4);
  right &= is_small("dG/dr", error_of(integral, exact_by_growth), 1e-4);

  CVodeFree(&cvodes);
  N_VDestroy(a);
  N_VDestroy(integral);
  N_VDestroy(y);
  CHECK(SUNContext_Free(&sunctx));
  return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
