/* Gnomon's block LU solver under the names of SUNDIALS's batched QR module. An LU is less stable
 * than QR on rare matrices. docs/migrating.md lists the differences. */
#include <sundials/sundials_config.h>

/* Where SUNDIALS has the module itself, a program keeps that one unless it links Gnomon's. */
#if !defined(GNOMON_SPARSE_MODULES) && defined(SUNDIALS_SUNMATRIX_CUSPARSE) && \
    __has_include_next(<sunlinsol/sunlinsol_cusolversp_batchqr.h>)
#pragma GCC system_header
#include_next <sunlinsol/sunlinsol_cusolversp_batchqr.h>
#elif !defined(GNOMON_SUNLINSOL_CUSOLVERSP_BATCHQR_H)
#define GNOMON_SUNLINSOL_CUSOLVERSP_BATCHQR_H

#include <cuda_runtime.h>
#include <cusolverSp.h>
#include <gnomon/blocks.h>

#ifdef __cplusplus
extern "C" {
#endif

/* For a matrix of sunmatrix_cusparse.h. A setup leaves that intact, and keeps dense factors, in
 * memory from y's helper. The handle is not used. Returns NULL after reporting. */
GNOMON_EXPORT SUNLinearSolver SUNLinSol_cuSolverSp_batchQR(N_Vector y, SUNMatrix A,
                                                           cusolverSpHandle_t handle,
                                                           SUNContext sunctx);

/* The text is not copied. */
GNOMON_EXPORT void SUNLinSol_cuSolverSp_batchQR_SetDescription(SUNLinearSolver S,
                                                               const char* description);
GNOMON_EXPORT void SUNLinSol_cuSolverSp_batchQR_GetDescription(SUNLinearSolver S,
                                                               char** description);

/* In bytes: the factors, and the pivots. */
GNOMON_EXPORT void SUNLinSol_cuSolverSp_batchQR_GetDeviceSpace(SUNLinearSolver S, size_t* factors,
                                                               size_t* workspace);

/* ---- What SUNDIALS's generic functions call ---- */

GNOMON_EXPORT SUNLinearSolver_Type SUNLinSolGetType_cuSolverSp_batchQR(SUNLinearSolver S);
GNOMON_EXPORT SUNLinearSolver_ID SUNLinSolGetID_cuSolverSp_batchQR(SUNLinearSolver S);
GNOMON_EXPORT SUNErrCode SUNLinSolInitialize_cuSolverSp_batchQR(SUNLinearSolver S);
GNOMON_EXPORT int SUNLinSolSetup_cuSolverSp_batchQR(SUNLinearSolver S, SUNMatrix A);
GNOMON_EXPORT int SUNLinSolSolve_cuSolverSp_batchQR(SUNLinearSolver S, SUNMatrix A, N_Vector x,
                                                    N_Vector b, sunrealtype tolerance);
GNOMON_EXPORT sunindextype SUNLinSolLastFlag_cuSolverSp_batchQR(SUNLinearSolver S);
GNOMON_EXPORT SUNErrCode SUNLinSolFree_cuSolverSp_batchQR(SUNLinearSolver S);

#ifdef __cplusplus
}
#endif
#endif
