// What GMRES's two kinds of Gram-Schmidt cost in waits for the device.
#include <sunlinsol/sunlinsol_spgmr.h>

#include "support/vectors.h"

enum { LENGTH = 1000, DEPTH = 30 };

static int times_diagonal(void* diagonal, N_Vector x, N_Vector product) {
  N_VProd(diagonal, x, product);
  return 0;
}

// The eigenvalues are 1 to 1000, so that GMRES uses its whole depth without converging.
static uint64_t waits_of_one_cycle(bool is_classical, Real* residual) {
  N_Vector y = new_ramp(LENGTH, 0, 0);
  N_Vector b = fill_ramp(N_VClone(y), 1, 0);
  N_Vector diagonal = fill_ramp(N_VClone(y), 1, 1);
  SUNLinearSolver gmres = SUNLinSol_SPGMR(y, SUN_PREC_NONE, DEPTH, sunctx);
  if (is_classical) {
    SUNLinSol_SPGMRSetGSType(gmres, SUN_CLASSICAL_GS);
  }
  CHECK_OK(SUNLinSolSetATimes(gmres, diagonal, times_diagonal));
  CHECK_OK(SUNLinSolInitialize(gmres));
  CHECK_OK(SUNLinSolSetZeroGuess(gmres, SUNTRUE));

  const uint64_t before = counter_of(y, GNOMON_COUNTER_WAITS);
  CHECK_EQ(SUNLinSolSolve(gmres, NULL, y, b, 0), SUNLS_RES_REDUCED);
  const uint64_t waits = counter_of(y, GNOMON_COUNTER_WAITS) - before;
  CHECK_EQ(SUNLinSolNumIters(gmres), DEPTH);
  *residual = SUNLinSolResNorm(gmres);
  CHECK_OK(SUNLinSolFree(gmres));
  DESTROY(y, b, diagonal);
  return waits;
}

TEST(classical_gram_schmidt_reaches_the_same_residual_with_far_fewer_waits) {
  Real modified = 0;
  Real classical = 0;
  const uint64_t modified_waits = waits_of_one_cycle(false, &modified);
  const uint64_t classical_waits = waits_of_one_cycle(true, &classical);
  CHECK_LT(3 * classical_waits, modified_waits);
  // The manual's figures. Other releases of SUNDIALS ask for other numbers of dot products.
#if SUNDIALS_VERSION_MAJOR == 7 && SUNDIALS_VERSION_MINOR == 9
  CHECK_EQ(modified_waits, 526);
  CHECK_EQ(classical_waits, 91);
#endif
  CHECK_LT(fabs((double)(classical / modified) - 1), 1e-6);
}
