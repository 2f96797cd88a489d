# As in a SUNDIALS 7 that was built with MPI, the core library brings MPI's C library and no other.
find_package(MPI REQUIRED COMPONENTS C)
foreach(mock_target core_shared core_static generic_shared generic_static)
  if(TARGET SUNDIALS::${mock_target})
    target_link_libraries(SUNDIALS::${mock_target} INTERFACE MPI::MPI_C)
  endif()
endforeach()
