! The binding of the low-synchronisation GMRES, on a diagonal system.
#include <sundials/sundials_config.h>

module diagonal_system
  use, intrinsic :: iso_c_binding
#if SUNDIALS_VERSION_MAJOR >= 7
  use fsundials_core_mod
#else
  use fsundials_context_mod
  use fsundials_linearsolver_mod
  use fsundials_matrix_mod
  use fsundials_nvector_mod
#endif
  implicit none

contains

  integer(c_int) function multiply(diagonal, x, ax) bind(C)
    type(N_Vector), target :: diagonal, x, ax

    call FN_VProd(diagonal, x, ax)
    multiply = 0
  end function

end module

program gmres
  use diagonal_system
  use fnvector_cuda_mod
  use fsunlinsol_spgmr_mod
  implicit none

  integer, parameter :: n = 50, depth = 4
  type(c_ptr) :: sunctx
  type(N_Vector), pointer :: diagonal, x, b
  type(SUNLinearSolver), pointer :: solver
  type(SUNMatrix), pointer :: no_matrix => null()
  real(c_double), pointer :: values(:)
  integer(c_int64_t) :: waits(1)
  integer :: i, iterations

#if SUNDIALS_VERSION_MAJOR >= 7
  if (FSUNContext_Create(SUN_COMM_NULL, sunctx) /= 0) stop 1
#else
  if (FSUNContext_Create(c_null_ptr, sunctx) /= 0) stop 1
#endif
  diagonal => FN_VNew_Cuda(int(n, GNOMON_INDEX_KIND), sunctx)
  if (.not. associated(diagonal)) stop 1
  values => FN_VGetHostArrayPointer_Cuda(diagonal)
  values = [(real(i, c_double), i = 1, n)]
  call FN_VCopyToDevice_Cuda(diagonal)
  x => FN_VNew_Cuda(int(n, GNOMON_INDEX_KIND), sunctx)
  b => FN_VClone(x)
  call FN_VConst(0.0_c_double, x)
  call FN_VConst(1.0_c_double, b)

  solver => FSUNLinSol_SPGMR(x, SUN_PREC_NONE, depth, sunctx)
  if (FGnomon_UseLowSyncGMRES(solver) /= 0) stop 2
  if (FSUNLinSol_SPGMRSetMaxRestarts(solver, 100) /= 0) stop 2
  if (FSUNLinSolSetATimes(solver, c_loc(diagonal), c_funloc(multiply)) /= 0) stop 2
  if (FSUNLinSolInitialize(solver) /= 0) stop 2
  if (FSUNLinSolSolve(solver, no_matrix, x, b, 1e-9_c_double) /= 0) stop 3

  ! SUNDIALS's own solve would wait over four times an iteration.
  iterations = FSUNLinSolNumIters(solver)
  if (FGnomon_GetCounter(x, GNOMON_COUNTER_WAITS, waits) /= 0) stop 4
  if (waits(1) < iterations .or. waits(1) > 2 * iterations) stop 4

  call FN_VProd(diagonal, x, b)
  call FN_VAddConst(b, -1.0_c_double, b)
  if (.not. FN_VMaxNorm(b) < 1e-9_c_double) stop 5

  if (FSUNLinSolFree(solver) /= 0) stop 6
  call FN_VDestroy(b)
  call FN_VDestroy(x)
  call FN_VDestroy(diagonal)
  if (FSUNContext_Free(sunctx) /= 0) stop 6
end program
