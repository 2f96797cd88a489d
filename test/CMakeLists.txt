add_subdirectory(emulator)

# Suites that run on every executor, on the CUDA one however it is provided, or in one place only.
set(suites_everywhere
  bad_operands.c edge_values.c foreign_helpers.c life_cycle.c memory_helper.c op_table.c
  operations.c policies.cpp solvers.c transfers.c)
set(suites_cuda same_bits.c streams.c)
set(suites_emulator backends.c device_work.c emulator_itself.cpp failures.c)
set(suites_host host_executor.c)

set_source_files_properties(suites/policies.cpp PROPERTIES COMPILE_OPTIONS -fno-rtti)

function(add_test_program program library)
  list(TRANSFORM ARGN PREPEND suites/)
  add_executable(${program} ${ARGN}
    support/calls.c support/harness.c support/oracle.c support/pool.c support/vectors.c)
  gnomon_set_compiler_options(${program})
  target_include_directories(${program} PRIVATE . "${PROJECT_SOURCE_DIR}/src")
  target_link_libraries(${program} PRIVATE ${library}
    SUNDIALS::arkode SUNDIALS::cvode SUNDIALS::ida SUNDIALS::nvecserial m)
endfunction()

add_test_program(gnomon_tests Gnomon::nveccuda ${suites_everywhere} ${suites_cuda})
add_test_program(gnomon_emulated_tests gnomon_emulated
  ${suites_everywhere} ${suites_cuda} ${suites_emulator} ${suites_host})

# Tests named LABEL.NAME. Status 77, for no device, counts as skipped.
function(add_labelled_test label name backend)
  add_test(NAME ${label}.${name} COMMAND ${ARGN})
  # Spinning OpenMP threads would starve the tests that run beside them.
  set_tests_properties(${label}.${name} PROPERTIES LABELS ${label} SKIP_RETURN_CODE 77
    ENVIRONMENT "GNOMON_BACKEND=${backend};OMP_WAIT_POLICY=passive")
endfunction()

function(add_suites label program backend)
  foreach(file IN LISTS ARGN)
    cmake_path(GET file STEM suite)
    add_labelled_test(${label} ${suite} ${backend} ${program} ${suite})
  endforeach()
endfunction()

add_suites(emulator gnomon_emulated_tests cuda ${suites_everywhere} ${suites_cuda} ${suites_emulator})
add_suites(host gnomon_tests host ${suites_everywhere})
add_suites(host gnomon_emulated_tests host ${suites_host})
add_suites(gpu gnomon_tests cuda ${suites_everywhere} ${suites_cuda})

if(GNOMON_BUILD_EXAMPLES)
  gnomon_emulate_kernels("${PROJECT_SOURCE_DIR}/examples/reaction_diffusion/rhs.cu")
  gnomon_add_reaction_diffusion(emulated_reaction_diffusion gnomon_emulated)
  set(check_example "${CMAKE_CURRENT_SOURCE_DIR}/check_example.sh")
  add_labelled_test(host example host "${check_example}" $<TARGET_FILE:reaction_diffusion>)
  add_labelled_test(gpu example cuda "${check_example}" $<TARGET_FILE:reaction_diffusion>)
  add_labelled_test(emulator example cuda
    "${check_example}" $<TARGET_FILE:emulated_reaction_diffusion>)
endif()

add_subdirectory(package)
