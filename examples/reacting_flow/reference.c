#include "reference.h"

#include <cvode/cvode.h>
#include <cvode/cvode_bandpre.h>
#include <nvector/nvector_serial.h>
#include <sunlinsol/sunlinsol_spgmr.h>

#include "common/example.h"
#include "domain.h"

static int serial_rates(sunrealtype t, N_Vector y, N_Vector rates, void* data) {
  (void)t;
  Strip* strip = data;
  strip->y = strip->halo = N_VGetArrayPointer(y);  // the walls take the place of the halo
  strip->rates = N_VGetArrayPointer(rates);
  for (size_t cell = 0; cell < strip->rows * strip->side; cell++) find_rates(strip, cell);
  return 0;
}

void solve_in_serial(size_t side, sunrealtype end, sunrealtype* y, SUNContext sunctx) {
  Strip strip = {side, 0, side, .reacts = true, .moves = true};
  const sunindextype length = (sunindextype)length_of(&strip);
  ignite(&strip, y);
  N_Vector v = N_VMake_Serial(length, y, sunctx);
  void* cvode = CVodeCreate(CV_BDF, sunctx);
  SUNLinearSolver gmres = v ? SUNLinSol_SPGMR(v, SUN_PREC_LEFT, 0, sunctx) : NULL;
  REQUIRE(cvode && gmres);
  sunrealtype t = 0;
  CHECK(CVodeInit(cvode, serial_rates, t, v));
  CHECK(CVodeSetUserData(cvode, &strip));
  CHECK(CVodeSStolerances(cvode, SUN_RCONST(1e-7), SUN_RCONST(1e-9)));
  CHECK(CVodeSetMaxNumSteps(cvode, -1));
  CHECK(CVodeSetLinearSolver(cvode, gmres, NULL));
  CHECK(CVBandPrecInit(cvode, length, SPECIES - 1, SPECIES - 1));
  CHECK(CVode(cvode, end, v, &t, CV_NORMAL));
  CVodeFree(&cvode);
  CHECK(SUNLinSolFree(gmres));
  N_VDestroy(v);
}
