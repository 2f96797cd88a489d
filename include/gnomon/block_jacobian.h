/* Jacobians of a block-diagonal matrix by difference quotients. Each costs as many calls of the
 * function as a block has rows, and two more. Link Gnomon::blocks. See docs/solving-chemistry.md.
 *
 * The function must be local to each cell, and a test fails the Jacobian if it is not. It may be
 * only a part of what the solver integrates. `constraints` are as the solvers take them, and may be
 * NULL. */
#ifndef GNOMON_BLOCK_JACOBIAN_H
#define GNOMON_BLOCK_JACOBIAN_H

#include <gnomon/blocks.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The same types as CVRhsFn and ARKRhsFn, as CVRhsFnB, as IDAResFn, and as KINSysFn. */
typedef int (*GnomonOdeFn)(sunrealtype t, N_Vector y, N_Vector rate, void* user_data);
typedef int (*GnomonBackwardFn)(sunrealtype t, N_Vector forward, N_Vector y, N_Vector rate,
                                void* user_data);
typedef int (*GnomonDaeFn)(sunrealtype t, N_Vector y, N_Vector rate, N_Vector residual,
                           void* user_data);
typedef int (*GnomonSystemFn)(N_Vector u, N_Vector residual, void* user_data);

/* ---- As a solver's Jacobian function ----
 * Call one after A has been given to the solver with its linear solver. The constraints are copied,
 * and f gets the solver's user data. Each returns 0, or else a negative number after Gnomon or the
 * solver has reported the cause. A matrix serves only the solver of the latest such call.
 *
 * They are macros that name the solver's own functions, so a program links only the solvers that it
 * uses. Include the solver's header too. */

/* For CVODE and CVODES. */
#define Gnomon_CVodeUseBlockJacobian(cvode, A, f, constraints)                        \
  Gnomon_AttachToOdeSolver(cvode, A, f, constraints, CVodeSetJacFn, CVodeGetUserData, \
                           CVodeGetErrWeights, NULL, CVodeGetCurrentStep)

/* For backward problem `which` of CVODES. */
#define Gnomon_CVodeUseBlockJacobianB(cvode, which, A, f, constraints)           \
  Gnomon_AttachToBackwardSolver(cvode, which, A, f, constraints, CVodeSetJacFnB, \
                                CVodeGetAdjCVodeBmem, CVodeGetErrWeights, CVodeGetCurrentStep)

/* For ARKStep. `f` is the implicit part of the right-hand side. */
#define Gnomon_ARKodeUseBlockJacobian(arkode, A, f, constraints)                               \
  Gnomon_AttachToOdeSolver(arkode, A, f, constraints, GNOMON_ARKODE_NAME(SetJacFn),            \
                           GNOMON_ARKODE_NAME(GetUserData), GNOMON_ARKODE_NAME(GetErrWeights), \
                           GNOMON_ARKODE_NAME(GetResWeights), GNOMON_ARKODE_NAME(GetCurrentStep))

/* For IDA and IDAS. */
#define Gnomon_IDAUseBlockJacobian(ida, A, f, constraints)                                        \
  Gnomon_AttachToDaeSolver(ida, A, f, constraints, IDASetJacFn, IDAGetUserData, IDAGetErrWeights, \
                           IDAGetCurrentStep)

/* `u_scale` is the vector that KINSol will get. It is not copied, so it must stay alive while
 * KINSOL uses this Jacobian. */
#define Gnomon_KINUseBlockJacobian(kinsol, A, f, constraints, u_scale) \
  Gnomon_AttachToSystemSolver(kinsol, A, f, constraints, u_scale, KINSetJacFn, KINGetUserData)

/* ---- Filling a matrix yourself ----
 * For a Jacobian function or a preconditioner of your own. `step` and the weights are the
 * integrator's present ones. Each returns what a solver expects of a Jacobian function: 0, the
 * function's own failure, or -1 after a report. On many ranks they are collective, and every rank
 * gets the same 0, 1 or -1. */

/* A = df/dy. `residual_weights` are ARKODE's if it has a mass matrix, and otherwise NULL. */
GNOMON_EXPORT int Gnomon_FillOdeJacobian(SUNMatrix A, GnomonOdeFn f, void* user_data, sunrealtype t,
                                         N_Vector y, sunrealtype step, N_Vector weights,
                                         N_Vector residual_weights, N_Vector constraints);

/* A = df/dy + cj df/dy'. */
GNOMON_EXPORT int Gnomon_FillDaeJacobian(SUNMatrix A, GnomonDaeFn f, void* user_data, sunrealtype t,
                                         N_Vector y, N_Vector rate, sunrealtype cj,
                                         sunrealtype step, N_Vector weights, N_Vector constraints);

/* A = df/du. */
GNOMON_EXPORT int Gnomon_FillSystemJacobian(SUNMatrix A, GnomonSystemFn f, void* user_data,
                                            N_Vector u, N_Vector u_scale, N_Vector constraints);

/* ---- Settings of a matrix's Jacobian. Give every rank the same. ---- */

/* The relative error of the function's values, as in KINSetRelErrFunc. It sets the increments, and
 * how much noise the test allows. 0 restores the default, the unit roundoff. */
GNOMON_EXPORT SUNErrCode Gnomon_SetJacobianRelativeError(SUNMatrix A, sunrealtype error);

/* The test for cells that interact is on by default. Without it, such cells silently give a wrong
 * Jacobian. */
GNOMON_EXPORT SUNErrCode Gnomon_SetInteractionTest(SUNMatrix A, sunbooleantype on);

/* ---- What the macros call ---- */

typedef int (*GnomonOdeJacobianFn)(sunrealtype, N_Vector, N_Vector, SUNMatrix, void*, N_Vector,
                                   N_Vector, N_Vector);
typedef int (*GnomonBackwardJacobianFn)(sunrealtype, N_Vector, N_Vector, N_Vector, SUNMatrix, void*,
                                        N_Vector, N_Vector, N_Vector);
typedef int (*GnomonDaeJacobianFn)(sunrealtype, sunrealtype, N_Vector, N_Vector, N_Vector,
                                   SUNMatrix, void*, N_Vector, N_Vector, N_Vector);
typedef int (*GnomonSystemJacobianFn)(N_Vector, N_Vector, SUNMatrix, void*, N_Vector, N_Vector);

typedef int (*GnomonGetUserDataFn)(void* solver, void** user_data);
typedef int (*GnomonGetWeightsFn)(void* solver, N_Vector weights);
typedef int (*GnomonGetStepFn)(void* solver, sunrealtype* step);

/* The getters of the user data and of the residual weights may be NULL. */
GNOMON_EXPORT int Gnomon_AttachToOdeSolver(void* solver, SUNMatrix A, GnomonOdeFn f,
                                           N_Vector constraints,
                                           int (*set_jacobian)(void*, GnomonOdeJacobianFn),
                                           GnomonGetUserDataFn get_user_data,
                                           GnomonGetWeightsFn get_weights,
                                           GnomonGetWeightsFn get_residual_weights,
                                           GnomonGetStepFn get_step);
GNOMON_EXPORT int Gnomon_AttachToBackwardSolver(
    void* solver, int which, SUNMatrix A, GnomonBackwardFn f, N_Vector constraints,
    int (*set_jacobian)(void*, int, GnomonBackwardJacobianFn),
    void* (*get_backward_solver)(void*, int), GnomonGetWeightsFn get_weights,
    GnomonGetStepFn get_step);
GNOMON_EXPORT int Gnomon_AttachToDaeSolver(void* solver, SUNMatrix A, GnomonDaeFn f,
                                           N_Vector constraints,
                                           int (*set_jacobian)(void*, GnomonDaeJacobianFn),
                                           GnomonGetUserDataFn get_user_data,
                                           GnomonGetWeightsFn get_weights,
                                           GnomonGetStepFn get_step);
GNOMON_EXPORT int Gnomon_AttachToSystemSolver(void* solver, SUNMatrix A, GnomonSystemFn f,
                                              N_Vector constraints, N_Vector u_scale,
                                              int (*set_jacobian)(void*, GnomonSystemJacobianFn),
                                              GnomonGetUserDataFn get_user_data);

/* The macros of release 0.1 call these, which miss a later change of the user data, and do not
 * allow for a mass matrix. A recompiled program calls the functions above instead. */
GNOMON_EXPORT int Gnomon_AttachOdeJacobian(void* solver, SUNMatrix A, GnomonOdeFn f,
                                           N_Vector constraints,
                                           int (*set_jacobian)(void*, GnomonOdeJacobianFn),
                                           GnomonGetWeightsFn get_weights,
                                           GnomonGetStepFn get_step);
GNOMON_EXPORT int Gnomon_AttachDaeJacobian(void* solver, SUNMatrix A, GnomonDaeFn f,
                                           N_Vector constraints,
                                           int (*set_jacobian)(void*, GnomonDaeJacobianFn),
                                           GnomonGetWeightsFn get_weights,
                                           GnomonGetStepFn get_step);
GNOMON_EXPORT int Gnomon_AttachSystemJacobian(void* solver, SUNMatrix A, GnomonSystemFn f,
                                              N_Vector constraints, N_Vector u_scale,
                                              int (*set_jacobian)(void*, GnomonSystemJacobianFn));

#ifdef __cplusplus
}
#endif
#endif
