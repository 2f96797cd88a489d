! Gnomon's CUDA N_Vector for Fortran 2003. FName is the C function Name, which the headers document.
#include <sundials/sundials_config.h>

module fnvector_cuda_mod
  use, intrinsic :: iso_c_binding
#if SUNDIALS_VERSION_MAJOR >= 7
  use fsundials_core_mod, only: N_Vector, N_Vector_Ops, SUNLinearSolver
#else
  use fsundials_linearsolver_mod, only: SUNLinearSolver
  use fsundials_nvector_mod, only: N_Vector, N_Vector_Ops
#endif
  implicit none
  private

  ! The kind of sunindextype
#ifdef SUNDIALS_INT32_T
  integer, parameter, public :: GNOMON_INDEX_KIND = c_int32_t
#else
  integer, parameter, public :: GNOMON_INDEX_KIND = c_int64_t
#endif

  integer(c_int), parameter, public :: GNOMON_BACKEND_UNSET = 0
  integer(c_int), parameter, public :: GNOMON_BACKEND_CUDA = 1
  integer(c_int), parameter, public :: GNOMON_BACKEND_HOST = 2
  integer(c_int), parameter, public :: GNOMON_BACKEND_AUTO = 3

  integer(c_int), parameter, public :: GNOMON_BLOCK_SHUFFLE = 0
  integer(c_int), parameter, public :: GNOMON_BLOCK_RAKING = 1
  integer(c_int), parameter, public :: GNOMON_BLOCK_RAKING_COMMUTATIVE = 2

  integer(c_int), parameter, public :: GNOMON_GRID_ORDERED = 0
  integer(c_int), parameter, public :: GNOMON_GRID_ATOMIC = 1

  integer(c_int), parameter, public :: GNOMON_SUMS_ORDERED = 0
  integer(c_int), parameter, public :: GNOMON_SUMS_BINNED = 1

  integer(c_int), parameter, public :: GNOMON_ERROR_NORM_RMS = 0
  integer(c_int), parameter, public :: GNOMON_ERROR_NORM_MAX = 1
  integer(c_int), parameter, public :: GNOMON_ERROR_NORM_MAX_KRYLOV = 2

  integer(c_int), parameter, public :: GNOMON_COUNTER_OPERATIONS = 0
  integer(c_int), parameter, public :: GNOMON_COUNTER_LAUNCHES = 1
  integer(c_int), parameter, public :: GNOMON_COUNTER_WAITS = 2
  integer(c_int), parameter, public :: GNOMON_COUNTER_BYTES_MOVED = 3
  integer(c_int), parameter, public :: GNOMON_COUNTER_BYTES_SAVED = 4

  ! A type(N_Vector) passed by reference is C's N_Vector, so most functions need no wrapper.
  ! None of these may have a value argument: gfortran 12 passes it by reference from the second
  ! call on, unless the procedure has an interface body of its own.
  abstract interface
    subroutine action(v) bind(C)
      import
      type(N_Vector), target :: v
    end subroutine

    integer(c_int) function query(v) bind(C)
      import
      type(N_Vector), target :: v
    end function

    integer(GNOMON_INDEX_KIND) function length_query(v) bind(C)
      import
      type(N_Vector), target :: v
    end function
  end interface

  ! ---- Life cycle and data

  public :: FN_VNewEmpty_Cuda, FN_VNew_Cuda, FN_VNewManaged_Cuda, FN_VNewWithMemHelp_Cuda
  public :: FN_VMake_Cuda, FN_VMakeManaged_Cuda
  public :: FN_VGetHostArrayPointer_Cuda, FN_VGetDeviceArrayPointer_Cuda, FGnomon_BorrowDeviceArray
  procedure(action), bind(C, name='N_VCopyToDevice_Cuda'), public :: FN_VCopyToDevice_Cuda
  procedure(action), bind(C, name='N_VCopyFromDevice_Cuda'), public :: FN_VCopyFromDevice_Cuda
  procedure(query), bind(C, name='N_VIsManagedMemory_Cuda'), public :: FN_VIsManagedMemory_Cuda

  public :: FN_VSetHostArrayPointer_Cuda, FN_VSetDeviceArrayPointer_Cuda, FSUNMemoryHelper_Cuda
  public :: FGnomon_NewPoolHelper, FSUNMemoryHelper_Destroy_Cuda
  interface
    subroutine FN_VSetHostArrayPointer_Cuda(array, v) bind(C, name='N_VSetHostArrayPointer_Cuda')
      import
      real(c_double), target :: array(*)
      type(N_Vector), target :: v
    end subroutine

    subroutine FN_VSetDeviceArrayPointer_Cuda(array, v) &
        bind(C, name='N_VSetDeviceArrayPointer_Cuda')
      import
      real(c_double), target :: array(*)
      type(N_Vector), target :: v
    end subroutine

    type(c_ptr) function FSUNMemoryHelper_Cuda(sunctx) bind(C, name='SUNMemoryHelper_Cuda')
      import
      type(c_ptr), value :: sunctx
    end function

    type(c_ptr) function FGnomon_NewPoolHelper(keep_bytes, sunctx) &
        bind(C, name='Gnomon_NewPoolHelper')
      import
      integer(c_size_t), value :: keep_bytes
      type(c_ptr), value :: sunctx
    end function

    integer(c_int) function FSUNMemoryHelper_Destroy_Cuda(helper) &
        bind(C, name='SUNMemoryHelper_Destroy_Cuda')
      import
      type(c_ptr), value :: helper
    end function
  end interface

  ! ---- Streams and policies

  public :: FGnomon_SetStream, FGnomon_GetStream, FGnomon_NewThreadDirectPolicy
  public :: FGnomon_NewGridStridePolicy, FGnomon_NewBlockReducePolicy
  public :: FGnomon_NewBlockReduceAtomicPolicy, FGnomon_NewReductionPolicy, FGnomon_FreePolicy
  public :: FN_VSetKernelExecPolicy_Cuda
  interface
    integer(c_int) function FGnomon_SetStream(v, stream) bind(C, name='Gnomon_SetStream')
      import
      type(N_Vector), target :: v
      type(c_ptr), value :: stream
    end function

    integer(c_int) function FGnomon_GetStream(v, stream) bind(C, name='Gnomon_GetStream')
      import
      type(N_Vector), target :: v
      type(c_ptr), intent(out) :: stream
    end function

    type(c_ptr) function FGnomon_NewThreadDirectPolicy(block, stream, sunctx) &
        bind(C, name='Gnomon_NewThreadDirectPolicy')
      import
      integer(c_size_t), value :: block
      type(c_ptr), value :: stream, sunctx
    end function

    type(c_ptr) function FGnomon_NewGridStridePolicy(block, grid, stream, sunctx) &
        bind(C, name='Gnomon_NewGridStridePolicy')
      import
      integer(c_size_t), value :: block, grid
      type(c_ptr), value :: stream, sunctx
    end function

    type(c_ptr) function FGnomon_NewBlockReducePolicy(block, grid, stream, sunctx) &
        bind(C, name='Gnomon_NewBlockReducePolicy')
      import
      integer(c_size_t), value :: block, grid
      type(c_ptr), value :: stream, sunctx
    end function

    type(c_ptr) function FGnomon_NewBlockReduceAtomicPolicy(block, grid, stream, sunctx) &
        bind(C, name='Gnomon_NewBlockReduceAtomicPolicy')
      import
      integer(c_size_t), value :: block, grid
      type(c_ptr), value :: stream, sunctx
    end function

    type(c_ptr) function FGnomon_NewReductionPolicy(block_algorithm, grid_algorithm, block, grid, &
        stream, sunctx) &
        bind(C, name='Gnomon_NewReductionPolicy')
      import
      integer(c_int), value :: block_algorithm, grid_algorithm
      integer(c_size_t), value :: block, grid
      type(c_ptr), value :: stream, sunctx
    end function

    subroutine FGnomon_FreePolicy(policy) bind(C, name='Gnomon_FreePolicy')
      import
      type(c_ptr), value :: policy
    end subroutine

    integer(c_int) function FN_VSetKernelExecPolicy_Cuda(v, streaming, reduction) &
        bind(C, name='N_VSetKernelExecPolicy_Cuda')
      import
      type(N_Vector), target :: v
      type(c_ptr), value :: streaming, reduction
    end function
  end interface

  ! ---- Switches, counters and failures

  public :: FN_VEnableFusedOps_Cuda
  public :: FN_VEnableLinearCombination_Cuda
  public :: FN_VEnableScaleAddMulti_Cuda
  public :: FN_VEnableDotProdMulti_Cuda
  public :: FN_VEnableLinearSumVectorArray_Cuda
  public :: FN_VEnableScaleVectorArray_Cuda
  public :: FN_VEnableConstVectorArray_Cuda
  public :: FN_VEnableWrmsNormVectorArray_Cuda
  public :: FN_VEnableWrmsNormMaskVectorArray_Cuda
  public :: FN_VEnableScaleAddMultiVectorArray_Cuda
  public :: FN_VEnableLinearCombinationVectorArray_Cuda
  public :: FGnomon_SetSums
  public :: FGnomon_SetDeferred
  interface
    integer(c_int) function FN_VEnableFusedOps_Cuda(v, setting) &
        bind(C, name='N_VEnableFusedOps_Cuda')
      import
      type(N_Vector), target :: v
      integer(c_int), value :: setting
    end function

    integer(c_int) function FN_VEnableLinearCombination_Cuda(v, setting) &
        bind(C, name='N_VEnableLinearCombination_Cuda')
      import
      type(N_Vector), target :: v
      integer(c_int), value :: setting
    end function

    integer(c_int) function FN_VEnableScaleAddMulti_Cuda(v, setting) &
        bind(C, name='N_VEnableScaleAddMulti_Cuda')
      import
      type(N_Vector), target :: v
      integer(c_int), value :: setting
    end function

    integer(c_int) function FN_VEnableDotProdMulti_Cuda(v, setting) &
        bind(C, name='N_VEnableDotProdMulti_Cuda')
      import
      type(N_Vector), target :: v
      integer(c_int), value :: setting
    end function

    integer(c_int) function FN_VEnableLinearSumVectorArray_Cuda(v, setting) &
        bind(C, name='N_VEnableLinearSumVectorArray_Cuda')
      import
      type(N_Vector), target :: v
      integer(c_int), value :: setting
    end function

    integer(c_int) function FN_VEnableScaleVectorArray_Cuda(v, setting) &
        bind(C, name='N_VEnableScaleVectorArray_Cuda')
      import
      type(N_Vector), target :: v
      integer(c_int), value :: setting
    end function

    integer(c_int) function FN_VEnableConstVectorArray_Cuda(v, setting) &
        bind(C, name='N_VEnableConstVectorArray_Cuda')
      import
      type(N_Vector), target :: v
      integer(c_int), value :: setting
    end function

    integer(c_int) function FN_VEnableWrmsNormVectorArray_Cuda(v, setting) &
        bind(C, name='N_VEnableWrmsNormVectorArray_Cuda')
      import
      type(N_Vector), target :: v
      integer(c_int), value :: setting
    end function

    integer(c_int) function FN_VEnableWrmsNormMaskVectorArray_Cuda(v, setting) &
        bind(C, name='N_VEnableWrmsNormMaskVectorArray_Cuda')
      import
      type(N_Vector), target :: v
      integer(c_int), value :: setting
    end function

    integer(c_int) function FN_VEnableScaleAddMultiVectorArray_Cuda(v, setting) &
        bind(C, name='N_VEnableScaleAddMultiVectorArray_Cuda')
      import
      type(N_Vector), target :: v
      integer(c_int), value :: setting
    end function

    integer(c_int) function FN_VEnableLinearCombinationVectorArray_Cuda(v, setting) &
        bind(C, name='N_VEnableLinearCombinationVectorArray_Cuda')
      import
      type(N_Vector), target :: v
      integer(c_int), value :: setting
    end function

    integer(c_int) function FGnomon_SetSums(v, setting) &
        bind(C, name='Gnomon_SetSums')
      import
      type(N_Vector), target :: v
      integer(c_int), value :: setting
    end function

    integer(c_int) function FGnomon_SetDeferred(v, setting) &
        bind(C, name='Gnomon_SetDeferred')
      import
      type(N_Vector), target :: v
      integer(c_int), value :: setting
    end function
  end interface

  procedure(query), bind(C, name='Gnomon_GetSums'), public :: FGnomon_GetSums
  procedure(query), bind(C, name='Gnomon_IsDeferred'), public :: FGnomon_IsDeferred
  procedure(query), bind(C, name='Gnomon_Flush'), public :: FGnomon_Flush
  procedure(query), bind(C, name='Gnomon_GetVectorBackend'), public :: FGnomon_GetVectorBackend
  procedure(query), bind(C, name='Gnomon_GetFailure'), public :: FGnomon_GetFailure
  procedure(query), bind(C, name='Gnomon_ClearFailure'), public :: FGnomon_ClearFailure

  public :: FGnomon_SetBackend, FGnomon_GetCounter
  interface
    integer(c_int) function FGnomon_SetBackend(backend) bind(C, name='Gnomon_SetBackend')
      import
      integer(c_int), value :: backend
    end function

    integer(c_int) function FGnomon_GetCounter(v, counter, total) bind(C, name='Gnomon_GetCounter')
      import
      type(N_Vector), target :: v
      integer(c_int), value :: counter
      integer(c_int64_t) :: total(*)
    end function
  end interface

  ! ---- Error norms

  procedure(query), bind(C, name='Gnomon_GetErrorNorm'), public :: FGnomon_GetErrorNorm

  public :: FGnomon_SetErrorNorm, FGnomon_FindLargestWeighted
  interface
    integer(c_int) function FGnomon_SetErrorNorm(v, norm) bind(C, name='Gnomon_SetErrorNorm')
      import
      type(N_Vector), target :: v
      integer(c_int), value :: norm
    end function

    ! The position counts from 0, as in C.
    integer(c_int) function FGnomon_FindLargestWeighted(x, w, position) &
        bind(C, name='Gnomon_FindLargestWeighted')
      import
      type(N_Vector), target :: x, w
      integer(GNOMON_INDEX_KIND) :: position(*)
    end function
  end interface

  ! ---- The C functions whose results must become Fortran pointers

  interface
    type(c_ptr) function new_empty(sunctx) bind(C, name='N_VNewEmpty_Cuda')
      import
      type(c_ptr), value :: sunctx
    end function

    type(c_ptr) function new(length, sunctx) bind(C, name='N_VNew_Cuda')
      import
      integer(GNOMON_INDEX_KIND), value :: length
      type(c_ptr), value :: sunctx
    end function

    type(c_ptr) function new_managed(length, sunctx) bind(C, name='N_VNewManaged_Cuda')
      import
      integer(GNOMON_INDEX_KIND), value :: length
      type(c_ptr), value :: sunctx
    end function

    type(c_ptr) function new_with_helper(length, managed, helper, sunctx) &
        bind(C, name='N_VNewWithMemHelp_Cuda')
      import
      integer(GNOMON_INDEX_KIND), value :: length
      integer(c_int), value :: managed
      type(c_ptr), value :: helper, sunctx
    end function

    type(c_ptr) function make(length, host, device, sunctx) bind(C, name='N_VMake_Cuda')
      import
      integer(GNOMON_INDEX_KIND), value :: length
      type(c_ptr), value :: host, device, sunctx
    end function

    type(c_ptr) function make_managed(length, array, sunctx) bind(C, name='N_VMakeManaged_Cuda')
      import
      integer(GNOMON_INDEX_KIND), value :: length
      type(c_ptr), value :: array, sunctx
    end function

    type(c_ptr) function host_address(v) bind(C, name='N_VGetHostArrayPointer_Cuda')
      import
      type(N_Vector), target :: v
    end function

    type(c_ptr) function device_address(v) bind(C, name='N_VGetDeviceArrayPointer_Cuda')
      import
      type(N_Vector), target :: v
    end function

    type(c_ptr) function borrowed_address(v) bind(C, name='Gnomon_BorrowDeviceArray')
      import
      type(N_Vector), target :: v
    end function
  end interface

  ! ---- GMRES

  public :: FGnomon_UseLowSyncGMRES
  interface
    integer(c_int) function FGnomon_UseLowSyncGMRES(spgmr) bind(C, name='Gnomon_UseLowSyncGMRES')
      import
      type(SUNLinearSolver), target :: spgmr
    end function
  end interface

contains

  function FN_VNewEmpty_Cuda(sunctx) result(v)
    type(c_ptr), intent(in) :: sunctx
    type(N_Vector), pointer :: v
    v => vector_at(new_empty(sunctx))
  end function

  function FN_VNew_Cuda(length, sunctx) result(v)
    integer(GNOMON_INDEX_KIND), intent(in) :: length
    type(c_ptr), intent(in) :: sunctx
    type(N_Vector), pointer :: v
    v => vector_at(new(length, sunctx))
  end function

  function FN_VNewManaged_Cuda(length, sunctx) result(v)
    integer(GNOMON_INDEX_KIND), intent(in) :: length
    type(c_ptr), intent(in) :: sunctx
    type(N_Vector), pointer :: v
    v => vector_at(new_managed(length, sunctx))
  end function

  function FN_VNewWithMemHelp_Cuda(length, managed, helper, sunctx) result(v)
    integer(GNOMON_INDEX_KIND), intent(in) :: length
    integer(c_int), intent(in) :: managed
    type(c_ptr), intent(in) :: helper, sunctx
    type(N_Vector), pointer :: v
    v => vector_at(new_with_helper(length, managed, helper, sunctx))
  end function

  ! Without host_array, the vector is on the device alone.
  function FN_VMake_Cuda(length, host_array, device_array, sunctx) result(v)
    integer(GNOMON_INDEX_KIND), intent(in) :: length
    real(c_double), target, optional :: host_array(*)
    real(c_double), target :: device_array(*)
    type(c_ptr), intent(in) :: sunctx
    type(N_Vector), pointer :: v
    type(c_ptr) :: host
    host = c_null_ptr
    if (present(host_array)) host = c_loc(host_array)
    v => vector_at(make(length, host, c_loc(device_array), sunctx))
  end function

  function FN_VMakeManaged_Cuda(length, managed_array, sunctx) result(v)
    integer(GNOMON_INDEX_KIND), intent(in) :: length
    real(c_double), target :: managed_array(*)
    type(c_ptr), intent(in) :: sunctx
    type(N_Vector), pointer :: v
    v => vector_at(make_managed(length, c_loc(managed_array), sunctx))
  end function

  function FN_VGetHostArrayPointer_Cuda(v) result(array)
    type(N_Vector), target :: v
    real(c_double), pointer :: array(:)
    array => array_at(host_address(v), v)
  end function

  function FN_VGetDeviceArrayPointer_Cuda(v) result(array)
    type(N_Vector), target :: v
    real(c_double), pointer :: array(:)
    array => array_at(device_address(v), v)
  end function

  function FGnomon_BorrowDeviceArray(v) result(array)
    type(N_Vector), target :: v
    real(c_double), pointer :: array(:)
    array => array_at(borrowed_address(v), v)
  end function

  ! Fortran 2003 does not say what c_f_pointer makes of NULL.
  function vector_at(address) result(v)
    type(c_ptr), intent(in) :: address
    type(N_Vector), pointer :: v
    v => null()
    if (c_associated(address)) call c_f_pointer(address, v)
  end function

  ! The array of an MPI vector has the local length, which SUNDIALS 6.4 has no function for.
  function array_at(address, v) result(array)
    type(c_ptr), intent(in) :: address
    type(N_Vector), target :: v
    real(c_double), pointer :: array(:)
    type(N_Vector_Ops), pointer :: ops
    procedure(length_query), pointer :: local_length
    array => null()
    if (.not. c_associated(address)) return
    call c_f_pointer(v%ops, ops)
    call c_f_procpointer(ops%nvgetlocallength, local_length)
    call c_f_pointer(address, array, [local_length(v)])
  end function

end module
