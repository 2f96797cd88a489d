/* Jacobians of a block-diagonal matrix by difference quotients, for as many right-hand sides as a
 * block has rows. The cells must not interact. Link Gnomon::blocks. See docs/blocks.md.
 *
 * Each macro is called once, after A has been given to the solver with its linear solver. It
 * takes the function that the solver already has, because SUNDIALS has no getter for that, and
 * likewise the constraints, which are copied and may be NULL. The user data is passed on as it is.
 * Each returns 0, or else a negative number after Gnomon or the solver has reported the cause. */
#ifndef GNOMON_BLOCK_JACOBIAN_H
#define GNOMON_BLOCK_JACOBIAN_H

#include <gnomon/blocks.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The same types as CVRhsFn and ARKRhsFn, as IDAResFn, and as KINSysFn. */
typedef int (*GnomonOdeFn)(sunrealtype t, N_Vector y, N_Vector rate, void* user_data);
typedef int (*GnomonDaeFn)(sunrealtype t, N_Vector y, N_Vector rate, N_Vector residual,
                           void* user_data);
typedef int (*GnomonSystemFn)(N_Vector u, N_Vector residual, void* user_data);

/* ---- One for each solver ----
 * They are macros that name the solver's own functions, so a program links only the solvers that it
 * uses. Include the solver's header too. */

/* For CVODE and CVODES. */
#define Gnomon_CVodeUseBlockJacobian(cvode, A, f, constraints)                          \
  Gnomon_AttachOdeJacobian(cvode, A, f, constraints, CVodeSetJacFn, CVodeGetErrWeights, \
                           CVodeGetCurrentStep)

/* For ARKStep. `f` is the implicit part of the right-hand side. */
#define Gnomon_ARKodeUseBlockJacobian(arkode, A, f, constraints)                    \
  Gnomon_AttachOdeJacobian(arkode, A, f, constraints, GNOMON_ARKODE_NAME(SetJacFn), \
                           GNOMON_ARKODE_NAME(GetErrWeights), GNOMON_ARKODE_NAME(GetCurrentStep))

/* For IDA and IDAS. */
#define Gnomon_IDAUseBlockJacobian(ida, A, f, constraints) \
  Gnomon_AttachDaeJacobian(ida, A, f, constraints, IDASetJacFn, IDAGetErrWeights, IDAGetCurrentStep)

/* `u_scale` is the vector that KINSol will get. It is not copied, and must last as long as it is
 * used. */
#define Gnomon_KINUseBlockJacobian(kinsol, A, f, constraints, u_scale) \
  Gnomon_AttachSystemJacobian(kinsol, A, f, constraints, u_scale, KINSetJacFn)

/* ---- What the macros call ---- */

typedef int (*GnomonOdeJacobianFn)(sunrealtype, N_Vector, N_Vector, SUNMatrix, void*, N_Vector,
                                   N_Vector, N_Vector);
typedef int (*GnomonDaeJacobianFn)(sunrealtype, sunrealtype, N_Vector, N_Vector, N_Vector,
                                   SUNMatrix, void*, N_Vector, N_Vector, N_Vector);
typedef int (*GnomonSystemJacobianFn)(N_Vector, N_Vector, SUNMatrix, void*, N_Vector, N_Vector);

GNOMON_EXPORT int Gnomon_AttachOdeJacobian(void* solver, SUNMatrix A, GnomonOdeFn f,
                                           N_Vector constraints,
                                           int (*set_jacobian)(void*, GnomonOdeJacobianFn),
                                           int (*get_weights)(void*, N_Vector),
                                           int (*get_step)(void*, sunrealtype*));
GNOMON_EXPORT int Gnomon_AttachDaeJacobian(void* solver, SUNMatrix A, GnomonDaeFn f,
                                           N_Vector constraints,
                                           int (*set_jacobian)(void*, GnomonDaeJacobianFn),
                                           int (*get_weights)(void*, N_Vector),
                                           int (*get_step)(void*, sunrealtype*));
GNOMON_EXPORT int Gnomon_AttachSystemJacobian(void* solver, SUNMatrix A, GnomonSystemFn f,
                                              N_Vector constraints, N_Vector u_scale,
                                              int (*set_jacobian)(void*, GnomonSystemJacobianFn));

#ifdef __cplusplus
}
#endif
#endif
