! Every binding of the block matrix and solver, on three systems that need their rows exchanged.
#include <sundials/sundials_config.h>

! The functions of the Jacobians. With increments that are powers of two, their quotients are exact.
module squares
  use, intrinsic :: iso_c_binding
#if SUNDIALS_VERSION_MAJOR >= 7
  use fsundials_core_mod
#else
  use fsundials_matrix_mod
  use fsundials_nvector_mod
#endif
  implicit none

contains

  ! The user data is a factor.
  integer(c_int) function system(u, f, user_data) bind(C)
    type(N_Vector) :: u, f
    type(c_ptr), value :: user_data
    real(c_double), pointer :: factor

    call c_f_pointer(user_data, factor)
    call FN_VProd(u, u, f)
    call FN_VScale(factor, f, f)
    system = 0
  end function

  integer(c_int) function ode(t, y, rate, user_data) bind(C)
    real(c_double), value :: t
    type(N_Vector) :: y, rate
    type(c_ptr), value :: user_data

    ode = system(y, rate, user_data)
    call FN_VScale(t, rate, rate)
  end function

  integer(c_int) function dae(t, y, rate, residual, user_data) bind(C)
    real(c_double), value :: t
    type(N_Vector) :: y, rate, residual
    type(c_ptr), value :: user_data

    dae = ode(t, y, residual, user_data)
    call FN_VLinearSum(1.0_c_double, rate, 1.0_c_double, residual, residual)
  end function

  integer(c_int) function product_with(matrix, x, z) bind(C)
    type(SUNMatrix) :: matrix
    type(N_Vector) :: x, z

    product_with = FSUNMatMatvec(matrix, x, z)
  end function

end module

program blocks
  use, intrinsic :: iso_c_binding
#if SUNDIALS_VERSION_MAJOR >= 7
  use fsundials_core_mod
#else
  use fsundials_context_mod
  use fsundials_linearsolver_mod
  use fsundials_matrix_mod
  use fsundials_nvector_mod
#endif
  use fgnomon_blocks_mod
  use fnvector_cuda_mod
  use fsunlinsol_magmadense_mod
  use fsunlinsol_spgmr_mod
  use fsunmatrix_magmadense_mod
  use squares
  implicit none

  integer, parameter :: ik = GNOMON_INDEX_KIND
  real(c_double) :: values(2, 2, 3), copied(2, 2, 3)
  type(c_ptr) :: sunctx
  type(N_Vector), pointer :: x
  integer :: k

#if SUNDIALS_VERSION_MAJOR >= 7
  call check(FSUNContext_Create(SUN_COMM_NULL, sunctx) == 0, 'a context')
#else
  call check(FSUNContext_Create(c_null_ptr, sunctx) == 0, 'a context')
#endif
  x => FN_VNew_Cuda(6_ik, sunctx)
  call check(associated(x), 'a vector')
  do k = 1, 3
    values(:, :, k) = reshape(real([0, 4, 2**k, 0], c_double), [2, 2])
  end do

  call under_own_names()
  call under_magma_names()
  call fill_jacobians()
  call precondition()
  call FN_VDestroy(x)
  call check(FSUNContext_Free(sunctx) == 0, 'freeing the context')

contains

  subroutine under_own_names()
    type(SUNMatrix), pointer :: A
    type(SUNLinearSolver), pointer :: S
    real(c_double), pointer :: on_device(:, :, :)
    type(c_ptr) :: stream

    A => FGnomon_NewBlockMatrix(x, 4_ik, GNOMON_ORDER_BY_CELL)
    call check(.not. associated(A), 'refusing blocks that do not divide the vector')
    A => FGnomon_NewBlockMatrix(x, 2_ik, GNOMON_ORDER_BY_SPECIES)
    S => FGnomon_NewBlockLU(x, A)
    on_device => FGnomon_GetBlockValues(A)
    call check(all(shape(on_device) == [2, 2, 3]), 'the shape')
    call check(FGnomon_CopyBlocksToDevice(A, values) == 0, 'copying in')
    call check(FGnomon_CopyBlocksFromDevice(A, copied) == 0, 'copying out')
    call check(maxval(abs(copied - values)) <= 0, 'the copy')
    call solve(S, A, [2, 2, 2, 4, 2, 1])

    copied(:, :, 3) = 0
    call check(FGnomon_CopyBlocksToDevice(A, copied) == 0, 'copying a singular block')
    call check(FSUNLinSolSetup(S, A) > 0, 'its setup')
    call check(FGnomon_GetSingularBlock(S) == 2, 'its number')
    call check(FGnomon_FindNonFiniteBlock(S, A) == 2, 'its factors')
    call check(FGnomon_SetMatrixStream(A, c_null_ptr) == 0, 'setting the stream')
    call check(FGnomon_GetMatrixStream(A, stream) == 0, 'getting the stream')
    call check(.not. c_associated(stream), 'the stream')
    call check(FGnomon_ClearMatrixFailure(A) == 0, 'clearing')
    call check(FSUNLinSolFree(S) == 0, 'freeing the solver')
    call FSUNMatDestroy(A)
  end subroutine

  subroutine under_magma_names()
    type(c_ptr) :: helper
    type(SUNMatrix), pointer :: A
    type(SUNLinearSolver), pointer :: S

    helper = FSUNMemoryHelper_Cuda(sunctx)
    A => FSUNMatrix_MagmaDense(2_ik, 5_ik, GNOMON_MEMTYPE_UVM, helper, c_null_ptr, sunctx)
    call check(FSUNMatrix_MagmaDense_BlockRows(A) == 2, 'BlockRows')
    call check(FSUNMatrix_MagmaDense_BlockColumns(A) == 5, 'BlockColumns')
    call check(FSUNMatrix_MagmaDense_BlockLData(A) == 10, 'BlockLData')
    call FSUNMatDestroy(A)

    A => FSUNMatrix_MagmaDenseBlock(3_ik, 2_ik, 2_ik, GNOMON_MEMTYPE_DEVICE, helper, c_null_ptr, &
                                    sunctx)
    call check(FSUNMatrix_MagmaDense_Rows(A) == 6, 'Rows')
    call check(FSUNMatrix_MagmaDense_Columns(A) == 6, 'Columns')
    call check(FSUNMatrix_MagmaDense_LData(A) == 12, 'LData')
    call check(FSUNMatrix_MagmaDense_NumBlocks(A) == 3, 'NumBlocks')
    call check(c_associated(FSUNMatrix_MagmaDense_Data(A), FSUNMatrix_MagmaDense_Block(A, 0_ik)), &
               'Data and Block')
    call check(c_associated(FSUNMatrix_MagmaDense_Column(A, 5_ik), &
                            FSUNMatrix_MagmaDense_BlockColumn(A, 2_ik, 1_ik)), 'the columns')
    call check(c_associated(FSUNMatrix_MagmaDense_BlockData(A)), 'BlockData')
    call check(FSUNMatrix_MagmaDense_CopyToDevice(A, values) == 0, 'CopyToDevice')
    call check(FSUNMatrix_MagmaDense_CopyFromDevice(A, copied) == 0, 'CopyFromDevice')
    call check(maxval(abs(copied - values)) <= 0, 'their copy')
    call FSUNMatrix_MagmaDense_Print(A)

    S => FSUNLinSol_MagmaDense(x, A, sunctx)
    call check(FSUNLinSol_MagmaDense_SetAsync(S, 1) == 0, 'SetAsync')
    call solve(S, A, [2, 4, 2, 2, 2, 1])
    call check(FSUNLinSolFree(S) == 0, 'freeing the solver')
    call FSUNMatDestroy(A)
    call check(FSUNMemoryHelper_Destroy_Cuda(helper) == 0, 'freeing the helper')
  end subroutine

  subroutine fill_jacobians()
    real(c_double), parameter :: t = 2, step = 0
    real(c_double), target :: factor = -1
    type(SUNMatrix), pointer :: A
    type(N_Vector), pointer :: weights, constraints

    A => FGnomon_NewBlockMatrix(x, 2_ik, GNOMON_ORDER_BY_CELL)
    weights => FN_VClone(x)
    constraints => FN_VClone(x)
    call FN_VConst(4.0_c_double, x)
    call FN_VConst(1024.0_c_double, weights)
    call FN_VConst(-1.0_c_double, constraints)
    call check(FGnomon_SetJacobianRelativeError(A, 2.0_c_double**(-8)) == 0, 'the relative error')
    call check(FGnomon_SetInteractionTest(A, 1) == 0, 'the test')

    call check_diagonal(A, FGnomon_FillSystemJacobian(A, c_funloc(system), c_loc(factor), x, &
                                                      weights), -8.25)
    call check_diagonal(A, FGnomon_FillOdeJacobian(A, c_funloc(ode), c_loc(factor), t, x, step, &
                                                   weights, constraints=constraints), -15.5)
    call check_diagonal(A, FGnomon_FillDaeJacobian(A, c_funloc(dae), c_loc(factor), t, x, x, &
                                                   32.0_c_double, step, weights), 15.5)
    call FN_VDestroy(weights)
    call FN_VDestroy(constraints)
    call FSUNMatDestroy(A)
  end subroutine

  subroutine check_diagonal(A, flag, expected)
    type(SUNMatrix), target :: A
    integer(c_int), intent(in) :: flag
    real, intent(in) :: expected

    call check(flag == 0, 'the Jacobian')
    call check(FGnomon_CopyBlocksFromDevice(A, copied) == 0, 'copying the Jacobian')
    call check(all(abs(copied(2, 2, :) - real(expected, c_double)) <= 0), 'its diagonal')
  end subroutine

  subroutine precondition()
    type(SUNMatrix), pointer :: A, whole
    type(SUNLinearSolver), pointer :: gmres, S
    type(N_Vector), pointer :: b

    A => FGnomon_NewBlockMatrix(x, 2_ik, GNOMON_ORDER_BY_CELL)
    whole => FSUNMatClone(A)
    b => FN_VClone(x)
    gmres => FSUNLinSol_SPGMR(x, SUN_PREC_LEFT, 0, sunctx)
    S => FGnomon_NewBlockPreconditioned(gmres, x, A)
    call check(FGnomon_CopyBlocksToDevice(whole, values) == 0, 'the whole matrix')
    call check(FSUNMatCopy(whole, A) == 0, 'the preconditioner')
    call check(FSUNLinSolSetATimes(S, c_loc(whole), c_funloc(product_with)) == 0, 'the product')
    call check(FSUNLinSolInitialize(S) == 0, 'initialising')
    call check(FSUNLinSolSetup(S, A) == 0, 'the preconditioned setup')
    call FN_VConst(8.0_c_double, b)
    call FN_VConst(0.0_c_double, x)
    call check(FSUNLinSolSolve(S, A, x, b, 1e-10_c_double) == 0, 'the preconditioned solve')
    call check(FSUNLinSolNumIters(S) == 1, 'its one iteration')
    call check(abs(FN_VL1Norm(x) - 13) < 1e-9_c_double, 'its solution')
    call check(FSUNLinSolFree(S) == 0, 'freeing the solver')
    call check(FSUNLinSolFree(gmres) == 0, 'freeing GMRES')
    call FN_VDestroy(b)
    call FSUNMatDestroy(whole)
    call FSUNMatDestroy(A)
  end subroutine

  ! Every element of the right-hand side is 8.
  subroutine solve(S, A, expected)
    type(SUNLinearSolver), target :: S
    type(SUNMatrix), target :: A
    integer, intent(in) :: expected(6)
    real(c_double), pointer :: solution(:)

    call FN_VConst(8.0_c_double, x)
    call check(FSUNLinSolSetup(S, A) == 0, 'the setup')
    call check(FSUNLinSolSolve(S, A, x, x, 0.0_c_double) == 0, 'the solve')
    call FN_VCopyFromDevice_Cuda(x)
    solution => FN_VGetHostArrayPointer_Cuda(x)
    call check(all(abs(solution - real(expected, c_double)) <= 0), 'the solution')
  end subroutine

  subroutine check(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what

    if (holds) return
    print '(2a)', 'FAILED: ', what
    stop 1
  end subroutine

end program
