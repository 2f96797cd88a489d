/* Gnomon's block LU solver under the names of SUNDIALS's MAGMA module. It needs no MAGMA.
 * docs/migrating.md lists the differences. */
#include <sundials/sundials_config.h>

/* Where SUNDIALS has the module itself, a program keeps that one unless it links Gnomon's. */
#if defined(SUNDIALS_MAGMA_BACKENDS_CUDA) && !defined(GNOMON_MAGMA_MODULES)
#pragma GCC system_header
#include_next <sunlinsol/sunlinsol_magmadense.h>
#elif !defined(GNOMON_SUNLINSOL_MAGMADENSE_H)
#define GNOMON_SUNLINSOL_MAGMADENSE_H

#include <gnomon/blocks.h>
#include <gnomon/magma_macros.h>
#include <sundials/sundials_memory.h>

#ifdef __cplusplus
extern "C" {
#endif

/* As Gnomon_NewBlockLU. */
GNOMON_EXPORT SUNLinearSolver SUNLinSol_MagmaDense(N_Vector y, SUNMatrix A, SUNContext sunctx);

/* With SUNTRUE, a setup does not wait to hear whether a block is singular. Such a block's solution
 * is then NaN. The default is SUNFALSE. */
GNOMON_EXPORT int SUNLinSol_MagmaDense_SetAsync(SUNLinearSolver S, sunbooleantype on);

/* ---- What SUNDIALS's generic functions call ---- */

GNOMON_EXPORT SUNLinearSolver_Type SUNLinSolGetType_MagmaDense(SUNLinearSolver S);
GNOMON_EXPORT SUNLinearSolver_ID SUNLinSolGetID_MagmaDense(SUNLinearSolver S);
GNOMON_EXPORT SUNErrCode SUNLinSolInitialize_MagmaDense(SUNLinearSolver S);
GNOMON_EXPORT int SUNLinSolSetup_MagmaDense(SUNLinearSolver S, SUNMatrix A);
GNOMON_EXPORT int SUNLinSolSolve_MagmaDense(SUNLinearSolver S, SUNMatrix A, N_Vector x, N_Vector b,
                                            sunrealtype tolerance);
GNOMON_EXPORT sunindextype SUNLinSolLastFlag_MagmaDense(SUNLinearSolver S);
GNOMON_EXPORT SUNErrCode SUNLinSolSpace_MagmaDense(SUNLinearSolver S, long* reals, long* integers);
GNOMON_EXPORT SUNErrCode SUNLinSolFree_MagmaDense(SUNLinearSolver S);

#ifdef __cplusplus
}
#endif
#endif
