if(gnomon_no_fortran)
  foreach(name fortran_bindings fortran_blocks fortran_example
               fortran_gmres)
    add_skipped_test(host ${name} "${gnomon_no_fortran}")
    add_skipped_test(gpu ${name} "${gnomon_no_fortran}")
  endforeach()
  add_skipped_test(package fortran "${gnomon_no_fortran}")
  return()
endif()

function(add_fortran_test name program)
  add_labelled_test(host ${name} host ${program})
  add_labelled_test(gpu ${name} cuda ${program})
  set_tests_properties(gpu.${name} PROPERTIES SKIP_REGULAR_EXPRESSION "no usable CUDA device")
endfunction()

add_library(fortran_native_view OBJECT native_view.cpp)
gnomon_set_compiler_options(fortran_native_view)
target_link_libraries(fortran_native_view PRIVATE Gnomon::nveccuda)

add_executable(fortran_bindings bindings.F90 native_view_mod.f90)
gnomon_set_fortran_options(fortran_bindings)
gnomon_uses_fortran_module(bindings.F90)
target_link_libraries(fortran_bindings PRIVATE fortran_native_view Gnomon::fnveccuda_mod)
set_target_properties(fortran_bindings PROPERTIES LINKER_LANGUAGE Fortran)
add_fortran_test(fortran_bindings fortran_bindings)

add_executable(fortran_blocks blocks.F90)
gnomon_set_fortran_options(fortran_blocks)
target_link_libraries(fortran_blocks PRIVATE Gnomon::fblocks_mod SUNDIALS::fsunlinsolspgmr_mod)
add_fortran_test(fortran_blocks fortran_blocks)

add_executable(fortran_gmres gmres.F90)
gnomon_set_fortran_options(fortran_gmres)
gnomon_uses_fortran_module(gmres.F90)
target_link_libraries(fortran_gmres PRIVATE Gnomon::fnveccuda_mod SUNDIALS::fcvode_mod)
add_fortran_test(fortran_gmres fortran_gmres)

if(GNOMON_BUILD_EXAMPLES)
  add_fortran_test(fortran_example fortran_logistic)
endif()

add_outside_test(fortran "${CMAKE_CURRENT_SOURCE_DIR}/outside_project.sh")
