/* Jacobians of a block-diagonal matrix by difference quotients, for as many right-hand sides as a
 * block has rows. The cells must not interact. Link Gnomon::blocks. See docs/blocks.md.
 *
 * Each function is called once, after A has been given to the solver with its linear solver. It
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

/* ---- What the functions further down are made of ----
 * The library refers to no solver, and those functions are inline, so a program links only the
 * solvers that it uses. */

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

/* The solvers' functions are declared here, because the headers of CVODE and CVODES, or of IDA and
 * IDAS, cannot both be included. */
/* NOLINTBEGIN(readability-redundant-declaration,
 * readability-inconsistent-declaration-parameter-name) */
int CVodeSetJacFn(void*, GnomonOdeJacobianFn);
int CVodeGetErrWeights(void*, N_Vector);
int CVodeGetCurrentStep(void*, sunrealtype*);
int GNOMON_ARKODE_NAME(SetJacFn)(void*, GnomonOdeJacobianFn);
int GNOMON_ARKODE_NAME(GetErrWeights)(void*, N_Vector);
int GNOMON_ARKODE_NAME(GetCurrentStep)(void*, sunrealtype*);
int IDASetJacFn(void*, GnomonDaeJacobianFn);
int IDAGetErrWeights(void*, N_Vector);
int IDAGetCurrentStep(void*, sunrealtype*);
int KINSetJacFn(void*, GnomonSystemJacobianFn);
/* NOLINTEND(readability-redundant-declaration, readability-inconsistent-declaration-parameter-name)
 */

/* ---- One for each solver ---- */

/* For CVODE and CVODES. */
static inline int Gnomon_CVodeUseBlockJacobian(void* cvode, SUNMatrix A, GnomonOdeFn f,
                                               N_Vector constraints) {
  return Gnomon_AttachOdeJacobian(cvode, A, f, constraints, CVodeSetJacFn, CVodeGetErrWeights,
                                  CVodeGetCurrentStep);
}

/* For ARKStep. `f` is the implicit part of the right-hand side. */
static inline int Gnomon_ARKodeUseBlockJacobian(void* arkode, SUNMatrix A, GnomonOdeFn f,
                                                N_Vector constraints) {
  return Gnomon_AttachOdeJacobian(arkode, A, f, constraints, GNOMON_ARKODE_NAME(SetJacFn),
                                  GNOMON_ARKODE_NAME(GetErrWeights),
                                  GNOMON_ARKODE_NAME(GetCurrentStep));
}

/* For IDA and IDAS. */
static inline int Gnomon_IDAUseBlockJacobian(void* ida, SUNMatrix A, GnomonDaeFn f,
                                             N_Vector constraints) {
  return Gnomon_AttachDaeJacobian(ida, A, f, constraints, IDASetJacFn, IDAGetErrWeights,
                                  IDAGetCurrentStep);
}

/* `u_scale` is the vector that KINSol will get. It is not copied, and must last as long as it is
 * used. */
static inline int Gnomon_KINUseBlockJacobian(void* kinsol, SUNMatrix A, GnomonSystemFn f,
                                             N_Vector constraints, N_Vector u_scale) {
  return Gnomon_AttachSystemJacobian(kinsol, A, f, constraints, u_scale, KINSetJacFn);
}

#ifdef __cplusplus
}
#endif
#endif
