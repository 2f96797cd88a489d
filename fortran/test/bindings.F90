! Calls every procedure of the module, on the backend that GNOMON_BACKEND names.
#include <sundials/sundials_config.h>

program bindings
  use, intrinsic :: iso_c_binding
#if SUNDIALS_VERSION_MAJOR >= 7
  use fsundials_core_mod
#else
  use fsundials_context_mod
  use fsundials_nvector_mod
#endif
  use fnvector_cuda_mod
  use native_view
  implicit none

  integer(GNOMON_INDEX_KIND), parameter :: n = 4
  real(c_double), parameter :: ramp(n) = [1, 2, 3, 4], two = 2
  type(c_ptr) :: sunctx
  type(N_Vector), pointer :: x
  logical :: failed = .false.

#if SUNDIALS_VERSION_MAJOR >= 7
  if (FSUNContext_Create(SUN_COMM_NULL, sunctx) /= 0) stop 1
#else
  if (FSUNContext_Create(c_null_ptr, sunctx) /= 0) stop 1
#endif
  x => FN_VNew_Cuda(n, sunctx)
  if (.not. associated(x)) stop 1

  call constants()
  call own_arrays()
  call wrapped_arrays()
  call managed_arrays()
  call helpers()
  call toggles()
  call sums()
  call error_norms()
  call deferral()
  call policies()
  call failures()
  call streams()
  call backends()

  call FN_VDestroy(x)
  if (FSUNContext_Free(sunctx) /= 0 .or. failed) stop 1

contains

  subroutine expect(condition, what)
    logical, intent(in) :: condition
    character(*), intent(in) :: what
    if (.not. condition) print '(2a)', 'FAILED: ', what
    failed = failed .or. .not. condition
  end subroutine

  subroutine ok(code)
    integer(c_int), intent(in) :: code
    call expect(code == 0, 'a call succeeds')
  end subroutine

  logical function same(a, b)
    real(c_double), intent(in) :: a(:), b(:)
    same = size(a) == size(b)
    if (same) same = all(abs(a - b) <= 0)
  end function

  ! Sends the ramp to the device, doubles it there and brings it back.
  subroutine round_trip(v, what)
    type(N_Vector), target :: v
    character(*), intent(in) :: what
    real(c_double), pointer :: host(:)
    host => FN_VGetHostArrayPointer_Cuda(v)
    host = ramp
    call FN_VCopyToDevice_Cuda(v)
    call FN_VScale(two, v, v)
    call FN_VCopyFromDevice_Cuda(v)
    call expect(same(host, 2 * ramp), what)
  end subroutine

  subroutine constants()
    integer(c_int), parameter :: values(16) = [ &
      GNOMON_BACKEND_UNSET, GNOMON_BACKEND_CUDA, GNOMON_BACKEND_HOST, GNOMON_BACKEND_AUTO, &
      GNOMON_BLOCK_SHUFFLE, GNOMON_BLOCK_RAKING, GNOMON_BLOCK_RAKING_COMMUTATIVE, &
      GNOMON_GRID_ORDERED, GNOMON_GRID_ATOMIC, GNOMON_SUMS_ORDERED, GNOMON_SUMS_BINNED, &
      GNOMON_COUNTER_OPERATIONS, GNOMON_COUNTER_LAUNCHES, GNOMON_COUNTER_WAITS, &
      GNOMON_COUNTER_BYTES_MOVED, GNOMON_COUNTER_BYTES_SAVED]
    call expect(constants_match(values, size(values)) == 1, 'the constants are those of C')
    call expect(index_bits() == bit_size(n), 'the index kind is that of C')
  end subroutine

  subroutine own_arrays()
    type(N_Vector), pointer :: v
    call expect(FN_VGetVectorID(x) == SUNDIALS_NVEC_CUDA, 'the id')
    call expect(FN_VGetLength(x) == n, 'the length')
    call expect(FN_VIsManagedMemory_Cuda(x) == 0, 'a plain vector is not managed')
    call round_trip(x, 'a new vector computes')

    v => FN_VNewEmpty_Cuda(sunctx)
    call expect(.not. associated(FN_VGetHostArrayPointer_Cuda(v)), 'no host array')
    call expect(.not. associated(FN_VGetDeviceArrayPointer_Cuda(v)), 'no device array')
    call FN_VDestroy(v)
    call expect(.not. associated(FN_VNew_Cuda(-n, sunctx)), 'a negative length is refused')
  end subroutine

  subroutine wrapped_arrays()
    real(c_double), target :: host(n), other_host(n)
    real(c_double), pointer :: device(:)
    type(N_Vector), pointer :: v, owner

    device => FN_VGetDeviceArrayPointer_Cuda(x)
    v => FN_VMake_Cuda(n, host, device, sunctx)
    call round_trip(v, 'a wrapping vector computes')
    call expect(same(host, 2 * ramp), 'the host array is the one given')
    call expect(associated(device, FN_VGetDeviceArrayPointer_Cuda(v)), 'and the device array')

    owner => FN_VClone(x)
    call FN_VConst(two, owner)
    device => FN_VGetDeviceArrayPointer_Cuda(owner)
    call FN_VSetDeviceArrayPointer_Cuda(device, v)
    call FN_VSetHostArrayPointer_Cuda(other_host, v)
    call FN_VCopyFromDevice_Cuda(v)
    call expect(same(other_host, [two, two, two, two]), 'both arrays can be replaced')
    call FN_VDestroy(v)

    v => FN_VMake_Cuda(n, device_array=device, sunctx=sunctx)
    call expect(same([FN_VL1Norm(v)], [two * 4]), 'a vector needs no host array')
    call FN_VDestroy(v)
    call FN_VDestroy(owner)
  end subroutine

  subroutine managed_arrays()
    real(c_double), pointer :: array(:)
    type(N_Vector), pointer :: v, owner
    owner => FN_VNewManaged_Cuda(n, sunctx)
    call expect(FN_VIsManagedMemory_Cuda(owner) == 1, 'a managed vector says so')
    array => FN_VGetHostArrayPointer_Cuda(owner)
    v => FN_VMakeManaged_Cuda(n, array, sunctx)
    call round_trip(v, 'a managed vector computes')
    call expect(same(array, 2 * ramp), 'in the array given')
    call FN_VDestroy(v)
    call FN_VDestroy(owner)
  end subroutine

  subroutine helpers()
    type(c_ptr) :: helper(0:1)
    type(N_Vector), pointer :: v
    integer(c_int) :: managed
    helper = [FGnomon_NewPoolHelper(0_c_size_t, sunctx), FSUNMemoryHelper_Cuda(sunctx)]
    do managed = 0, 1
      v => FN_VNewWithMemHelp_Cuda(n, managed, helper(managed), sunctx)
      call expect(FN_VIsManagedMemory_Cuda(v) == managed, 'a helper gives the memory asked for')
      call round_trip(v, 'a vector over a helper computes')
      call FN_VDestroy(v)
      call ok(FSUNMemoryHelper_Destroy_Cuda(helper(managed)))
    end do
  end subroutine

  subroutine enabled(code, count)
    integer(c_int), intent(in) :: code, count
    call ok(code)
    call expect(enabled_operations(c_loc(x)) == 2**count - 1, 'a toggle sets its own operation')
  end subroutine

  subroutine toggles()
    call enabled(FN_VEnableFusedOps_Cuda(x, 0), 0)
    call enabled(FN_VEnableLinearCombination_Cuda(x, 1), 1)
    call enabled(FN_VEnableScaleAddMulti_Cuda(x, 1), 2)
    call enabled(FN_VEnableDotProdMulti_Cuda(x, 1), 3)
    call enabled(FN_VEnableLinearSumVectorArray_Cuda(x, 1), 4)
    call enabled(FN_VEnableScaleVectorArray_Cuda(x, 1), 5)
    call enabled(FN_VEnableConstVectorArray_Cuda(x, 1), 6)
    call enabled(FN_VEnableWrmsNormVectorArray_Cuda(x, 1), 7)
    call enabled(FN_VEnableWrmsNormMaskVectorArray_Cuda(x, 1), 8)
    call enabled(FN_VEnableScaleAddMultiVectorArray_Cuda(x, 1), 9)
    call enabled(FN_VEnableLinearCombinationVectorArray_Cuda(x, 1), 10)
    ! Each a second time, since a compiler may get only the first call right.
    call enabled(FN_VEnableLinearCombinationVectorArray_Cuda(x, 0), 9)
    call enabled(FN_VEnableScaleAddMultiVectorArray_Cuda(x, 0), 8)
    call enabled(FN_VEnableWrmsNormMaskVectorArray_Cuda(x, 0), 7)
    call enabled(FN_VEnableWrmsNormVectorArray_Cuda(x, 0), 6)
    call enabled(FN_VEnableConstVectorArray_Cuda(x, 0), 5)
    call enabled(FN_VEnableScaleVectorArray_Cuda(x, 0), 4)
    call enabled(FN_VEnableLinearSumVectorArray_Cuda(x, 0), 3)
    call enabled(FN_VEnableDotProdMulti_Cuda(x, 0), 2)
    call enabled(FN_VEnableScaleAddMulti_Cuda(x, 0), 1)
    call enabled(FN_VEnableLinearCombination_Cuda(x, 0), 0)
    call enabled(FN_VEnableFusedOps_Cuda(x, 1), 10)
    call enabled(FN_VEnableFusedOps_Cuda(x, 0), 0)
    call enabled(FN_VEnableFusedOps_Cuda(x, 1), 10)
  end subroutine

  subroutine sums()
    call ok(FGnomon_SetSums(x, GNOMON_SUMS_BINNED))
    call expect(FGnomon_GetSums(x) == GNOMON_SUMS_BINNED, 'sums can be binned')
    call ok(FGnomon_SetSums(x, GNOMON_SUMS_ORDERED))
    call expect(FGnomon_GetSums(x) == GNOMON_SUMS_ORDERED, 'and ordered again')
  end subroutine

  subroutine error_norms()
    integer(GNOMON_INDEX_KIND) :: position(1)
    call round_trip(x, 'the values rise')
    call ok(FGnomon_FindLargestWeighted(x, x, position))
    call expect(position(1) == n - 1, 'the last is the largest, counted from 0')
    call ok(FGnomon_SetErrorNorm(x, GNOMON_ERROR_NORM_MAX))
    call expect(FGnomon_GetErrorNorm(x) == GNOMON_ERROR_NORM_MAX, 'the norm can be chosen')
    call expect(same([FN_VWrmsNorm(x, x)], [(two * ramp(n))**2]), 'it is the largest magnitude')
    call ok(FGnomon_SetErrorNorm(x, GNOMON_ERROR_NORM_MAX_KRYLOV))
    call expect(same([FN_VDotProd(x, x)], [sum((two * ramp)**2)]), 'dot products can be allowed')
    call ok(FGnomon_SetErrorNorm(x, GNOMON_ERROR_NORM_RMS))
    call expect(FN_VWrmsNorm(x, x) < (two * ramp(n))**2, 'and the RMS norm comes back')
  end subroutine

  subroutine deferral()
    type(N_Vector), pointer :: v
    real(c_double), pointer :: borrowed(:)
    integer(c_int64_t) :: before(1), queued(1), after(1)
    call expect(FGnomon_IsDeferred(x) == 0, 'kernel fusion starts off')
    call ok(FGnomon_SetDeferred(x, 1))
    call expect(FGnomon_IsDeferred(x) == 1, 'kernel fusion can be switched on')
    v => FN_VClone(x)
    call ok(FGnomon_GetCounter(x, GNOMON_COUNTER_LAUNCHES, before))
    call FN_VConst(two, v)
    call FN_VScale(two, v, v)
    call ok(FGnomon_GetCounter(x, GNOMON_COUNTER_LAUNCHES, queued))
    call ok(FGnomon_Flush(v))
    call ok(FGnomon_GetCounter(x, GNOMON_COUNTER_LAUNCHES, after))
    call expect(all([queued, after] - before(1) == [0, 1]), 'a flush launches both as one')
    borrowed => FGnomon_BorrowDeviceArray(v)
    call FN_VScale(two, v, v)
    call ok(FGnomon_GetCounter(x, GNOMON_COUNTER_LAUNCHES, queued))
    call expect(queued(1) == after(1), 'a borrowed vector is still deferred')
    call expect(associated(borrowed, FN_VGetDeviceArrayPointer_Cuda(v)), 'its array is the same')
    call FN_VDestroy(v)
    call ok(FGnomon_SetDeferred(x, 0))
  end subroutine

  subroutine policy_is(policy, expected, what)
    type(c_ptr), intent(in) :: policy
    integer(c_int), intent(in) :: expected(4)
    character(*), intent(in) :: what
    integer(c_int) :: description(4)
    call describe_policy(policy, description)
    call expect(all(description == expected), what)
  end subroutine

  subroutine policies()
    integer(c_size_t), parameter :: block = 64, grid = 3
    type(c_ptr) :: made(5)
    integer :: i
    made = [FGnomon_NewThreadDirectPolicy(block, c_null_ptr, sunctx), &
            FGnomon_NewGridStridePolicy(block, grid, c_null_ptr, sunctx), &
            FGnomon_NewBlockReducePolicy(block, 0_c_size_t, c_null_ptr, sunctx), &
            FGnomon_NewBlockReduceAtomicPolicy(block, grid, c_null_ptr, sunctx), &
            FGnomon_NewReductionPolicy(GNOMON_BLOCK_RAKING, GNOMON_GRID_ORDERED, block, grid, &
                                       c_null_ptr, sunctx)]
    call policy_is(made(1), [64, 16, 0, 0], 'thread-direct')
    call policy_is(made(2), [64, 3, 0, 0], 'grid-stride')
    call policy_is(made(3), [64, 8, 0, 0], 'block-reduce')
    call policy_is(made(4), [64, 3, 1, 0], 'atomic')
    call ok(FN_VSetKernelExecPolicy_Cuda(x, made(2), made(5)))
    do i = 1, size(made)
      call FGnomon_FreePolicy(made(i))
    end do
    call policy_is(reduction_policy_of(c_loc(x)), [64, 3, 0, GNOMON_BLOCK_RAKING], 'raking')
    call round_trip(x, 'a vector computes under new policies')
  end subroutine

  subroutine failures()
    type(N_Vector), pointer :: v
    v => FN_VNew_Cuda(n, sunctx)
    call ok(FGnomon_GetFailure(v))
    if (FGnomon_GetVectorBackend(v) == GNOMON_BACKEND_CUDA) then ! the host backend cannot fail
      call fail_a_launch(c_loc(v))
      call expect(FGnomon_GetFailure(v) /= 0, 'a failed launch sets the sticky error')
    end if
    call ok(FGnomon_ClearFailure(v))
    call ok(FGnomon_GetFailure(v))
    call FN_VDestroy(v)
  end subroutine

  subroutine streams()
    type(c_ptr) :: stream, seen
    stream = some_stream(c_loc(x))
    call ok(FGnomon_SetStream(x, stream))
    call ok(FGnomon_GetStream(x, seen))
    call expect(c_associated(seen, stream), 'the stream is the one set')
    call round_trip(x, 'a vector computes on a stream')
  end subroutine

  subroutine backends()
    type(N_Vector), pointer :: v
    call expect(FGnomon_SetBackend(-1) /= 0, 'an unknown backend is refused')
    call ok(FGnomon_SetBackend(GNOMON_BACKEND_HOST))
    v => FN_VNew_Cuda(n, sunctx)
    call expect(FGnomon_GetVectorBackend(v) == GNOMON_BACKEND_HOST, 'the backend can be chosen')
    call FN_VDestroy(v)
  end subroutine

end program
