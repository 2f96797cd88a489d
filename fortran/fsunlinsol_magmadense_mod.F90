! Gnomon's block solver under the names of SUNDIALS's MAGMA module, for Fortran 2003.
#include <sundials/sundials_config.h>

module fsunlinsol_magmadense_mod
  use, intrinsic :: iso_c_binding
#if SUNDIALS_VERSION_MAJOR >= 7
  use fsundials_core_mod, only: N_Vector, SUNLinearSolver, SUNMatrix
#else
  use fsundials_linearsolver_mod, only: SUNLinearSolver
  use fsundials_matrix_mod, only: SUNMatrix
  use fsundials_nvector_mod, only: N_Vector
#endif
  implicit none
  private

  public :: FSUNLinSol_MagmaDense, FSUNLinSol_MagmaDense_SetAsync

  interface
    type(c_ptr) function new_solver(y, A, sunctx) bind(C, name='SUNLinSol_MagmaDense')
      import
      type(N_Vector), target :: y
      type(SUNMatrix), target :: A
      type(c_ptr), value :: sunctx
    end function

    integer(c_int) function FSUNLinSol_MagmaDense_SetAsync(S, on) &
        bind(C, name='SUNLinSol_MagmaDense_SetAsync')
      import
      type(SUNLinearSolver), target :: S
      integer(c_int), value :: on
    end function
  end interface

contains

  function FSUNLinSol_MagmaDense(y, A, sunctx) result(made)
    type(N_Vector), target :: y
    type(SUNMatrix), target :: A
    type(c_ptr), intent(in) :: sunctx
    type(SUNLinearSolver), pointer :: made
    type(c_ptr) :: address

    address = new_solver(y, A, sunctx)
    made => null()
    if (c_associated(address)) call c_f_pointer(address, made)
  end function

end module
