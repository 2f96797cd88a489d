/* GMRES with one reduction an iteration. nvector/nvector_cuda.h includes this file.
 * See docs/choosing-a-linear-solver.md. */
#ifndef GNOMON_GMRES_H
#define GNOMON_GMRES_H

#include <gnomon/compat.h>
#include <gnomon/export.h>
#include <sundials/sundials_linearsolver.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Replaces the solve of an object that SUNLinSol_SPGMR made, on any kind of vector. Call it at any
 * time outside a solve. The object keeps its id, setters, statistics, return codes and memory; only
 * its choice of Gram-Schmidt no longer matters. Results differ from SPGMR's by rounding.
 *
 * A tolerance that rounding puts out of reach gives SUNLS_RES_REDUCED, not success. The product
 * function must not change its input. Any other solver is refused, even one that wraps an SPGMR. */
GNOMON_EXPORT SUNErrCode Gnomon_UseLowSyncGMRES(SUNLinearSolver spgmr);

/* Does the same if GNOMON_GMRES is low-sync and the solver was made on a Gnomon vector, MPI or not.
 * On such a vector, a value other than low-sync or sundials is an error. In an overlay,
 * SUNLinSol_SPGMR calls this. */
GNOMON_EXPORT SUNErrCode Gnomon_ChooseGMRESFromEnvironment(SUNLinearSolver spgmr);

#ifdef __cplusplus
}
#endif
#endif
