#include "common/logistic_solve.h"

#include <arkode/arkode_erkstep.h>

#include "common/arkode_names.h"
#include "common/example.h"
#include "common/logistic.h"

void solve_logistic(N_Vector y, SUNContext sunctx) {
  sunrealtype t = 0;
  void* arkode = ERKStepCreate(logistic_rhs, t, y, sunctx);
  REQUIRE(arkode);
  CHECK(ARKodeSStolerances(arkode, SUN_RCONST(1e-6), SUN_RCONST(1e-9)));
  CHECK(ARKodeEvolve(arkode, LOGISTIC_END, y, &t, ARK_NORMAL));
  CHECK(Gnomon_GetFailure(y));
  ARKodeFree(&arkode);
}
