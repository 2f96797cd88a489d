/* An overlay's sunlinsol/sunlinsol_spgmr.h ends with this file, which makes SUNLinSol_SPGMR obey
 * GNOMON_GMRES. Programs that use neither Gnomon nor CUDA read it too, so it needs nothing of
 * theirs.
 */
#ifndef GNOMON_OVERLAY_SPGMR_H
#define GNOMON_OVERLAY_SPGMR_H
#pragma GCC system_header

#include <sunlinsol/sunlinsol_spgmr.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Weak, so that it is null in a program that does not link Gnomon. */
__attribute__((weak, visibility("default"))) int Gnomon_ChooseGMRESFromEnvironment(
    SUNLinearSolver spgmr);

static __inline__ SUNLinearSolver gnomon_overlay_spgmr(N_Vector y, int side, int depth,
                                                       SUNContext sunctx) {
  SUNLinearSolver spgmr = SUNLinSol_SPGMR(y, side, depth, sunctx);
  if (!spgmr || !Gnomon_ChooseGMRESFromEnvironment || Gnomon_ChooseGMRESFromEnvironment(spgmr) == 0)
    return spgmr;
  (void)SUNLinSolFree(spgmr);
  return NULL;
}

#define SUNLinSol_SPGMR gnomon_overlay_spgmr

#ifdef __cplusplus
}
#endif
#endif
