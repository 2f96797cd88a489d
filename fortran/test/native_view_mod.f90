! The interfaces of native_view.cpp.
module native_view
  use, intrinsic :: iso_c_binding
  implicit none

  interface
    integer(c_int) function enabled_operations(v) bind(C)
      import
      type(c_ptr), value :: v
    end function

    integer(c_int) function constants_match(values, count) bind(C)
      import
      integer(c_int), intent(in) :: values(*)
      integer(c_int), value :: count
    end function

    integer(c_int) function index_bits() bind(C)
      import
    end function

    subroutine describe_policy(policy, description) bind(C)
      import
      type(c_ptr), value :: policy
      integer(c_int), intent(out) :: description(4)
    end subroutine

    type(c_ptr) function reduction_policy_of(v) bind(C)
      import
      type(c_ptr), value :: v
    end function

    subroutine fail_a_launch(v) bind(C)
      import
      type(c_ptr), value :: v
    end subroutine

    type(c_ptr) function some_stream(v) bind(C)
      import
      type(c_ptr), value :: v
    end function
  end interface
end module
