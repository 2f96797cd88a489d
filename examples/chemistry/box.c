#include "box.h"

#include <cvode/cvode.h>
#include <sunlinsol/sunlinsol_spgmr.h>

#include "common/example.h"
#include "reactions.h"

static size_t cells_of(N_Vector y) { return (size_t)N_VGetLength(y) / SPECIES; }

static int rhs(sunrealtype t, N_Vector y, N_Vector rate, void* constants) {
  (void)t;
  const size_t cells = cells_of(y);
  const sunrealtype* k = Gnomon_BorrowDeviceArray(constants);
  const sunrealtype* in = Gnomon_BorrowDeviceArray(y);
  sunrealtype* out = Gnomon_BorrowDeviceArray(rate);
  // On the vector's own stream, the kernel is in order with the solver's operations.
  if (is_on_gpu(y)) return launch_result(react_on_gpu(cells, k, in, out, stream_of(y)));
  for (size_t cell = 0; cell < cells; cell++) react_in(cell, k, in, out);
  return 0;
}

// Cells do not interact, so solving within each is a perfect preconditioner.
static int precondition(sunrealtype t, N_Vector y, N_Vector rate, N_Vector r, N_Vector z,
                        sunrealtype gamma, sunrealtype tolerance, int side, void* constants) {
  (void)t, (void)rate, (void)tolerance, (void)side;
  const size_t cells = cells_of(y);
  const sunrealtype* k = Gnomon_BorrowDeviceArray(constants);
  const sunrealtype* in = Gnomon_BorrowDeviceArray(r);
  sunrealtype* out = Gnomon_BorrowDeviceArray(z);
  if (is_on_gpu(y)) return launch_result(invert_on_gpu(cells, k, gamma, in, out, stream_of(y)));
  for (size_t cell = 0; cell < cells; cell++) invert_in(cell, k, gamma, in, out);
  return 0;
}

void solve_box(N_Vector y, N_Vector k, sunrealtype end, SUNContext sunctx) {
  sunrealtype t = 0;
  void* cvode = CVodeCreate(CV_BDF, sunctx);
  SUNLinearSolver gmres = SUNLinSol_SPGMR(y, SUN_PREC_LEFT, 0, sunctx);
  REQUIRE(cvode && gmres);
  CHECK(CVodeInit(cvode, rhs, t, y));
  CHECK(CVodeSetUserData(cvode, k));
  CHECK(CVodeSStolerances(cvode, SUN_RCONST(1e-5), SUN_RCONST(1e-6)));
  CHECK(CVodeSetLinearSolver(cvode, gmres, NULL));
  CHECK(CVodeSetPreconditioner(cvode, NULL, precondition));
  CHECK(CVode(cvode, end, y, &t, CV_NORMAL));
  CHECK(Gnomon_GetFailure(y));
  CVodeFree(&cvode);
  CHECK(SUNLinSolFree(gmres));
}
