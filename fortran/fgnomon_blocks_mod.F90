! Gnomon's block matrix, its solvers and its Jacobian for Fortran 2003. FName is the C function Name,
! which gnomon/blocks.h or gnomon/block_jacobian.h documents.
#include <sundials/sundials_config.h>

module fgnomon_blocks_mod
  use, intrinsic :: iso_c_binding
#if SUNDIALS_VERSION_MAJOR >= 7
  use fsundials_core_mod, only: N_Vector, SUNLinearSolver, SUNMatrix
#else
  use fsundials_linearsolver_mod, only: SUNLinearSolver
  use fsundials_matrix_mod, only: SUNMatrix
  use fsundials_nvector_mod, only: N_Vector
#endif
  use fnvector_cuda_mod, only: GNOMON_INDEX_KIND
  implicit none
  private

  integer(c_int), parameter, public :: GNOMON_ORDER_BY_CELL = 0
  integer(c_int), parameter, public :: GNOMON_ORDER_BY_SPECIES = 1

  public :: FGnomon_NewBlockMatrix, FGnomon_GetBlockValues, FGnomon_GetBlockRows
  public :: FGnomon_GetBlockCount, FGnomon_CopyBlocksToDevice, FGnomon_CopyBlocksFromDevice
  public :: FGnomon_ClearMatrixFailure, FGnomon_NewBlockLU, FGnomon_GetSingularBlock
  public :: FGnomon_GetMatrixStream, FGnomon_SetMatrixStream, FGnomon_FindNonFiniteBlock
  public :: FGnomon_NewBlockPreconditioned, FGnomon_SetJacobianRelativeError
  public :: FGnomon_SetInteractionTest, FGnomon_FillOdeJacobian, FGnomon_FillDaeJacobian
  public :: FGnomon_FillSystemJacobian

  interface
    type(c_ptr) function new_matrix(y, block_rows, order) bind(C, name='Gnomon_NewBlockMatrix')
      import
      type(N_Vector), target :: y
      integer(GNOMON_INDEX_KIND), value :: block_rows
      integer(c_int), value :: order
    end function

    type(c_ptr) function values_of(A) bind(C, name='Gnomon_GetBlockValues')
      import
      type(SUNMatrix), target :: A
    end function

    integer(GNOMON_INDEX_KIND) function FGnomon_GetBlockRows(A) bind(C, name='Gnomon_GetBlockRows')
      import
      type(SUNMatrix), target :: A
    end function

    integer(GNOMON_INDEX_KIND) function FGnomon_GetBlockCount(A) &
        bind(C, name='Gnomon_GetBlockCount')
      import
      type(SUNMatrix), target :: A
    end function

    integer(c_int) function FGnomon_CopyBlocksToDevice(A, values) &
        bind(C, name='Gnomon_CopyBlocksToDevice')
      import
      type(SUNMatrix), target :: A
      real(c_double), intent(in) :: values(*)
    end function

    integer(c_int) function FGnomon_CopyBlocksFromDevice(A, values) &
        bind(C, name='Gnomon_CopyBlocksFromDevice')
      import
      type(SUNMatrix), target :: A
      real(c_double), intent(out) :: values(*)
    end function

    integer(c_int) function FGnomon_ClearMatrixFailure(A) bind(C, name='Gnomon_ClearMatrixFailure')
      import
      type(SUNMatrix), target :: A
    end function

    type(c_ptr) function new_solver(y, A) bind(C, name='Gnomon_NewBlockLU')
      import
      type(N_Vector), target :: y
      type(SUNMatrix), target :: A
    end function

    integer(GNOMON_INDEX_KIND) function FGnomon_GetSingularBlock(S) &
        bind(C, name='Gnomon_GetSingularBlock')
      import
      type(SUNLinearSolver), target :: S
    end function

    integer(GNOMON_INDEX_KIND) function FGnomon_FindNonFiniteBlock(S, A) &
        bind(C, name='Gnomon_FindNonFiniteBlock')
      import
      type(SUNLinearSolver), target :: S
      type(SUNMatrix), target :: A
    end function

    integer(c_int) function FGnomon_GetMatrixStream(A, stream) &
        bind(C, name='Gnomon_GetMatrixStream')
      import
      type(SUNMatrix), target :: A
      type(c_ptr), intent(out) :: stream
    end function

    integer(c_int) function set_stream(A, stream) bind(C, name='Gnomon_SetMatrixStream')
      import
      type(SUNMatrix), target :: A
      type(c_ptr), value :: stream
    end function

    type(c_ptr) function new_preconditioned(krylov, y, A) &
        bind(C, name='Gnomon_NewBlockPreconditioned')
      import
      type(SUNLinearSolver), target :: krylov
      type(N_Vector), target :: y
      type(SUNMatrix), target :: A
    end function

    integer(c_int) function set_relative_error(A, error) &
        bind(C, name='Gnomon_SetJacobianRelativeError')
      import
      type(SUNMatrix), target :: A
      real(c_double), value :: error
    end function

    integer(c_int) function set_interaction_test(A, on) bind(C, name='Gnomon_SetInteractionTest')
      import
      type(SUNMatrix), target :: A
      integer(c_int), value :: on
    end function

    integer(c_int) function fill_ode(A, f, user_data, t, y, step, weights, residual_weights, &
                                     constraints) bind(C, name='Gnomon_FillOdeJacobian')
      import
      type(SUNMatrix), target :: A
      type(c_funptr), value :: f
      type(c_ptr), value :: user_data, residual_weights, constraints
      real(c_double), value :: t, step
      type(N_Vector), target :: y, weights
    end function

    integer(c_int) function fill_dae(A, f, user_data, t, y, rate, cj, step, weights, constraints) &
        bind(C, name='Gnomon_FillDaeJacobian')
      import
      type(SUNMatrix), target :: A
      type(c_funptr), value :: f
      type(c_ptr), value :: user_data, constraints
      real(c_double), value :: t, cj, step
      type(N_Vector), target :: y, rate, weights
    end function

    integer(c_int) function fill_system(A, f, user_data, u, u_scale, constraints) &
        bind(C, name='Gnomon_FillSystemJacobian')
      import
      type(SUNMatrix), target :: A
      type(c_funptr), value :: f
      type(c_ptr), value :: user_data, constraints
      type(N_Vector), target :: u, u_scale
    end function
  end interface

contains

  function FGnomon_NewBlockMatrix(y, block_rows, order) result(made)
    type(N_Vector), target :: y
    integer(GNOMON_INDEX_KIND), intent(in) :: block_rows
    integer(c_int), intent(in) :: order
    type(SUNMatrix), pointer :: made
    type(c_ptr) :: address

    address = new_matrix(y, block_rows, order)
    made => null()
    if (c_associated(address)) call c_f_pointer(address, made)
  end function

  function FGnomon_NewBlockLU(y, A) result(made)
    type(N_Vector), target :: y
    type(SUNMatrix), target :: A
    type(SUNLinearSolver), pointer :: made
    type(c_ptr) :: address

    address = new_solver(y, A)
    made => null()
    if (c_associated(address)) call c_f_pointer(address, made)
  end function

  function FGnomon_NewBlockPreconditioned(krylov, y, A) result(made)
    type(SUNLinearSolver), target :: krylov
    type(N_Vector), target :: y
    type(SUNMatrix), target :: A
    type(SUNLinearSolver), pointer :: made
    type(c_ptr) :: address

    address = new_preconditioned(krylov, y, A)
    made => null()
    if (c_associated(address)) call c_f_pointer(address, made)
  end function

  integer(c_int) function FGnomon_SetMatrixStream(A, stream) result(code)
    type(SUNMatrix), target :: A
    type(c_ptr), intent(in) :: stream

    code = set_stream(A, stream)
  end function

  integer(c_int) function FGnomon_SetJacobianRelativeError(A, error) result(code)
    type(SUNMatrix), target :: A
    real(c_double), intent(in) :: error

    code = set_relative_error(A, error)
  end function

  integer(c_int) function FGnomon_SetInteractionTest(A, on) result(code)
    type(SUNMatrix), target :: A
    integer(c_int), intent(in) :: on

    code = set_interaction_test(A, on)
  end function

  ! In these three, a vector that C may give as NULL is optional.

  integer(c_int) function FGnomon_FillOdeJacobian(A, f, user_data, t, y, step, weights, &
                                                  residual_weights, constraints) result(flag)
    type(SUNMatrix), target :: A
    type(c_funptr), intent(in) :: f
    type(c_ptr), intent(in) :: user_data
    real(c_double), intent(in) :: t, step
    type(N_Vector), target :: y, weights
    type(N_Vector), target, optional :: residual_weights, constraints

    flag = fill_ode(A, f, user_data, t, y, step, weights, address_of(residual_weights), &
                    address_of(constraints))
  end function

  integer(c_int) function FGnomon_FillDaeJacobian(A, f, user_data, t, y, rate, cj, step, weights, &
                                                  constraints) result(flag)
    type(SUNMatrix), target :: A
    type(c_funptr), intent(in) :: f
    type(c_ptr), intent(in) :: user_data
    real(c_double), intent(in) :: t, cj, step
    type(N_Vector), target :: y, rate, weights
    type(N_Vector), target, optional :: constraints

    flag = fill_dae(A, f, user_data, t, y, rate, cj, step, weights, address_of(constraints))
  end function

  integer(c_int) function FGnomon_FillSystemJacobian(A, f, user_data, u, u_scale, constraints) &
      result(flag)
    type(SUNMatrix), target :: A
    type(c_funptr), intent(in) :: f
    type(c_ptr), intent(in) :: user_data
    type(N_Vector), target :: u, u_scale
    type(N_Vector), target, optional :: constraints

    flag = fill_system(A, f, user_data, u, u_scale, address_of(constraints))
  end function

  type(c_ptr) function address_of(v)
    type(N_Vector), target, optional :: v

    address_of = c_null_ptr
    if (present(v)) address_of = c_loc(v)
  end function

  ! Its indices are the row, the column and the block.
  function FGnomon_GetBlockValues(A) result(values)
    type(SUNMatrix), target :: A
    real(c_double), pointer :: values(:, :, :)
    type(c_ptr) :: address
    integer(GNOMON_INDEX_KIND) :: rows

    address = values_of(A)
    values => null()
    if (.not. c_associated(address)) return
    rows = FGnomon_GetBlockRows(A)
    call c_f_pointer(address, values, [rows, rows, FGnomon_GetBlockCount(A)])
  end function

end module
