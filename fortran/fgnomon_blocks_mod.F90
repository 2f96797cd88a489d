! Gnomon's block matrix and its LU solver for Fortran 2003. FName is the C function Name, which
! gnomon/blocks.h documents.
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
