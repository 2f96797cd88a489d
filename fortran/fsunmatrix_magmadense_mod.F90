! Gnomon's block matrix under the names of SUNDIALS's MAGMA module, for Fortran 2003.
#include <sundials/sundials_config.h>

module fsunmatrix_magmadense_mod
  use, intrinsic :: iso_c_binding
#if SUNDIALS_VERSION_MAJOR >= 7
  use fsundials_core_mod, only: SUNMatrix
#else
  use fsundials_matrix_mod, only: SUNMatrix
#endif
  use fnvector_cuda_mod, only: GNOMON_INDEX_KIND
  implicit none
  private

  ! The values of SUNMEMTYPE_DEVICE and SUNMEMTYPE_UVM, which SUNDIALS's own modules lack.
  integer(c_int), parameter, public :: GNOMON_MEMTYPE_DEVICE = 2
  integer(c_int), parameter, public :: GNOMON_MEMTYPE_UVM = 3

  abstract interface
    integer(GNOMON_INDEX_KIND) function get_size(A) bind(C)
      import
      type(SUNMatrix), target :: A
    end function
  end interface

  procedure(get_size), bind(C, name='SUNMatrix_MagmaDense_Rows'), public :: &
    FSUNMatrix_MagmaDense_Rows
  procedure(get_size), bind(C, name='SUNMatrix_MagmaDense_Columns'), public :: &
    FSUNMatrix_MagmaDense_Columns
  procedure(get_size), bind(C, name='SUNMatrix_MagmaDense_LData'), public :: &
    FSUNMatrix_MagmaDense_LData
  procedure(get_size), bind(C, name='SUNMatrix_MagmaDense_NumBlocks'), public :: &
    FSUNMatrix_MagmaDense_NumBlocks
  procedure(get_size), bind(C, name='SUNMatrix_MagmaDense_BlockRows'), public :: &
    FSUNMatrix_MagmaDense_BlockRows
  procedure(get_size), bind(C, name='SUNMatrix_MagmaDense_BlockColumns'), public :: &
    FSUNMatrix_MagmaDense_BlockColumns
  procedure(get_size), bind(C, name='SUNMatrix_MagmaDense_BlockLData'), public :: &
    FSUNMatrix_MagmaDense_BlockLData

  public :: FSUNMatrix_MagmaDense, FSUNMatrix_MagmaDenseBlock, FSUNMatrix_MagmaDense_Data
  public :: FSUNMatrix_MagmaDense_Block, FSUNMatrix_MagmaDense_Column
  public :: FSUNMatrix_MagmaDense_BlockColumn, FSUNMatrix_MagmaDense_BlockData
  public :: FSUNMatrix_MagmaDense_CopyToDevice, FSUNMatrix_MagmaDense_CopyFromDevice
  public :: FSUNMatrix_MagmaDense_Print

  interface
    type(c_ptr) function new_matrix(blocks, rows, columns, memory_type, helper, queue, sunctx) &
        bind(C, name='SUNMatrix_MagmaDenseBlock')
      import
      integer(GNOMON_INDEX_KIND), value :: blocks, rows, columns
      integer(c_int), value :: memory_type
      type(c_ptr), value :: helper, queue, sunctx
    end function

    ! Addresses on the device are C pointers, and blocks and columns count from 0.

    type(c_ptr) function FSUNMatrix_MagmaDense_Data(A) bind(C, name='SUNMatrix_MagmaDense_Data')
      import
      type(SUNMatrix), target :: A
    end function

    type(c_ptr) function FSUNMatrix_MagmaDense_Block(A, k) &
        bind(C, name='SUNMatrix_MagmaDense_Block')
      import
      type(SUNMatrix), target :: A
      integer(GNOMON_INDEX_KIND), value :: k
    end function

    type(c_ptr) function FSUNMatrix_MagmaDense_Column(A, j) &
        bind(C, name='SUNMatrix_MagmaDense_Column')
      import
      type(SUNMatrix), target :: A
      integer(GNOMON_INDEX_KIND), value :: j
    end function

    type(c_ptr) function FSUNMatrix_MagmaDense_BlockColumn(A, k, j) &
        bind(C, name='SUNMatrix_MagmaDense_BlockColumn')
      import
      type(SUNMatrix), target :: A
      integer(GNOMON_INDEX_KIND), value :: k, j
    end function

    type(c_ptr) function FSUNMatrix_MagmaDense_BlockData(A) &
        bind(C, name='SUNMatrix_MagmaDense_BlockData')
      import
      type(SUNMatrix), target :: A
    end function

    integer(c_int) function FSUNMatrix_MagmaDense_CopyToDevice(A, values) &
        bind(C, name='SUNMatrix_MagmaDense_CopyToDevice')
      import
      type(SUNMatrix), target :: A
      real(c_double), intent(in) :: values(*)
    end function

    integer(c_int) function FSUNMatrix_MagmaDense_CopyFromDevice(A, values) &
        bind(C, name='SUNMatrix_MagmaDense_CopyFromDevice')
      import
      type(SUNMatrix), target :: A
      real(c_double), intent(out) :: values(*)
    end function

    subroutine FSUNMatrix_MagmaDense_Print(A) bind(C, name='SUNMatrix_MagmaDense_Print')
      import
      type(SUNMatrix), target :: A
    end subroutine
  end interface

contains

  function FSUNMatrix_MagmaDenseBlock(blocks, rows, columns, memory_type, helper, queue, sunctx) &
      result(made)
    integer(GNOMON_INDEX_KIND), intent(in) :: blocks, rows, columns
    integer(c_int), intent(in) :: memory_type
    type(c_ptr), intent(in) :: helper, queue, sunctx
    type(SUNMatrix), pointer :: made
    type(c_ptr) :: address

    address = new_matrix(blocks, rows, columns, memory_type, helper, queue, sunctx)
    made => null()
    if (c_associated(address)) call c_f_pointer(address, made)
  end function

  function FSUNMatrix_MagmaDense(rows, columns, memory_type, helper, queue, sunctx) result(made)
    integer(GNOMON_INDEX_KIND), intent(in) :: rows, columns
    integer(c_int), intent(in) :: memory_type
    type(c_ptr), intent(in) :: helper, queue, sunctx
    type(SUNMatrix), pointer :: made

    made => FSUNMatrix_MagmaDenseBlock(1_GNOMON_INDEX_KIND, rows, columns, memory_type, helper, &
                                       queue, sunctx)
  end function

end module
