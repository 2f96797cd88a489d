! Solves y' = r y (1 - y) for many growth rates r at once with CVODE, and checks the answer.
! The right-hand side is made of vector operations, so it runs wherever the vectors are.
#include <sundials/sundials_config.h>

module logistic_problem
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

  integer(c_int) function growth(t, y, slope, user_data) bind(C)
    real(c_double), value :: t
    type(N_Vector), target :: y, slope
    type(c_ptr), value :: user_data
    type(N_Vector), pointer :: rates

    call c_f_pointer(user_data, rates)
    call FN_VProd(y, y, slope)
    call FN_VLinearSum(1.0_c_double, y, -1.0_c_double, slope, slope)
    call FN_VProd(rates, slope, slope)
    growth = 0
  end function

end module

program logistic
  use fcvode_mod
  use fnvector_cuda_mod
  use fsunlinsol_spgmr_mod
  use logistic_problem
  implicit none

  integer(GNOMON_INDEX_KIND), parameter :: n = 2000
  real(c_double), parameter :: start = 0.01_c_double, end_time = 3
  type(c_ptr) :: sunctx
  type(N_Vector), pointer :: y, rates
  real(c_double), pointer :: r(:), values(:)
  real(c_double) :: error
  integer :: i

#if SUNDIALS_VERSION_MAJOR >= 7
  call check(FSUNContext_Create(SUN_COMM_NULL, sunctx), 'FSUNContext_Create')
#else
  call check(FSUNContext_Create(c_null_ptr, sunctx), 'FSUNContext_Create')
#endif

  rates => FN_VNew_Cuda(n, sunctx)
  if (.not. associated(rates)) stop 1 ! Gnomon has said why
  r => FN_VGetHostArrayPointer_Cuda(rates)
  r = [(1 + real(i, c_double) / size(r), i = 1, size(r))]
  call FN_VCopyToDevice_Cuda(rates)

  y => FN_VNew_Cuda(n, sunctx)
  if (.not. associated(y)) stop 1
  call FN_VConst(start, y)
  call check(FGnomon_SetDeferred(y, 1), 'FGnomon_SetDeferred')
  call solve()

  call check(FGnomon_GetFailure(y), 'a vector operation')
  call FN_VCopyFromDevice_Cuda(y)
  values => FN_VGetHostArrayPointer_Cuda(y)
  error = sum(abs(values - 1 / (1 + (1 / start - 1) * exp(-r * end_time)))) / size(r)
  if (FGnomon_GetVectorBackend(y) == GNOMON_BACKEND_CUDA) then
    print '(a, es8.1)', 'Solved on the GPU, with a mean error of', error
  else
    print '(a, es8.1)', 'Solved on the CPU, with a mean error of', error
  end if

  call FN_VDestroy(y)
  call FN_VDestroy(rates)
  call check(FSUNContext_Free(sunctx), 'FSUNContext_Free')
  if (.not. error < 1e-5_c_double) then
    print '(a)', 'FAILED'
    stop 1
  end if
  print '(a)', 'PASSED'

contains

  subroutine solve()
    type(c_ptr) :: cvode
    type(SUNLinearSolver), pointer :: gmres
    type(SUNMatrix), pointer :: no_matrix
    real(c_double) :: t(1)

    no_matrix => null()
    gmres => FSUNLinSol_SPGMR(y, SUN_PREC_NONE, 0, sunctx)
    call check(FGnomon_UseLowSyncGMRES(gmres), 'FGnomon_UseLowSyncGMRES')
    cvode = FCVodeCreate(CV_BDF, sunctx)
    call check(FCVodeInit(cvode, c_funloc(growth), 0.0_c_double, y), 'FCVodeInit')
    call check(FCVodeSetUserData(cvode, c_loc(rates)), 'FCVodeSetUserData')
    call check(FCVodeSStolerances(cvode, 1e-8_c_double, 1e-10_c_double), 'FCVodeSStolerances')
    call check(FCVodeSetLinearSolver(cvode, gmres, no_matrix), 'FCVodeSetLinearSolver')
    call check(FCVode(cvode, end_time, y, t, CV_NORMAL), 'FCVode')
    call FCVodeFree(cvode)
    call check(FSUNLinSolFree(gmres), 'FSUNLinSolFree')
  end subroutine

  subroutine check(code, what)
    integer(c_int), intent(in) :: code
    character(*), intent(in) :: what

    if (code == 0) return
    print '(2a, i0)', what, ' failed with code ', code
    stop 1
  end subroutine

end program
