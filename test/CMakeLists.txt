add_subdirectory(emulator)

# Suites that run on every executor, on the CUDA one however it is provided, or in one place only.
set(suites_everywhere
  bad_operands.c deferral.c edge_values.c foreign_helpers.c life_cycle.c memory_helper.c op_table.c
  operations.c policies.cpp random_programs.c solvers.c threads.c transfers.c)
set(suites_cuda same_bits.c streams.c)
set(suites_emulator
  backends.c device_work.c devices.c emulator_itself.cpp failure_sweeps.c failures.c
  huge_lengths.c solver_costs.c)
set(suites_host host_executor.c)
if(SUNDIALS_VERSION VERSION_GREATER_EQUAL 7)
  list(APPEND suites_host direct_solvers.c)
endif()

set_source_files_properties(suites/policies.cpp PROPERTIES COMPILE_OPTIONS -fno-rtti)

function(add_test_program program library)
  list(TRANSFORM ARGN PREPEND suites/)
  add_executable(${program} ${ARGN}
    support/calls.c support/decay.c support/harness.c support/oracle.c support/pool.c
    support/vectors.c)
  gnomon_set_compiler_options(${program})
  target_include_directories(${program} PRIVATE . "${PROJECT_SOURCE_DIR}/src")
  target_link_libraries(${program} PRIVATE ${library}
    SUNDIALS::arkode SUNDIALS::cvode SUNDIALS::ida SUNDIALS::nvecmanyvector SUNDIALS::nvecserial
    Threads::Threads m)
endfunction()

add_test_program(gnomon_tests Gnomon::nveccuda ${suites_everywhere} ${suites_cuda})
add_test_program(gnomon_emulated_tests gnomon_emulated
  ${suites_everywhere} ${suites_cuda} ${suites_emulator} ${suites_host})
target_link_options(gnomon_emulated_tests PRIVATE LINKER:--wrap=SUNDIALSGetVersionNumber)

# Tests named LABEL.NAME. Status 77, for no device, counts as skipped.
function(add_labelled_test label name backend)
  add_test(NAME ${label}.${name} COMMAND ${ARGN})
  # Spinning OpenMP threads would starve the tests that run beside them.
  set_tests_properties(${label}.${name} PROPERTIES LABELS ${label} SKIP_RETURN_CODE 77
    ENVIRONMENT "GNOMON_BACKEND=${backend};GNOMON_DEFER=;OMP_WAIT_POLICY=passive")
endfunction()

function(add_skipped_test label name reason)
  add_labelled_test(${label} ${name} host sh -c "echo 'skipped: ${reason}' && exit 77")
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
add_labelled_test(host sanitized_deferral host gnomon_emulated_tests deferral)
add_labelled_test(host sanitized_threads host gnomon_emulated_tests threads)
if(NOT direct_solvers.c IN_LIST suites_host)
  add_skipped_test(host direct_solvers "those of SUNDIALS 6 refuse any CUDA vector by its id")
endif()
add_suites(gpu gnomon_tests cuda ${suites_everywhere} ${suites_cuda})

if(TARGET SUNDIALS::nvecmpiplusx)
  find_package(MPI QUIET COMPONENTS C)
endif()
if(TARGET SUNDIALS::nvecmpiplusx AND MPI_C_FOUND AND MPIEXEC_EXECUTABLE)
  foreach(program gnomon_tests gnomon_emulated_tests)
    target_sources(${program} PRIVATE suites/mpi_plus_x.c)
    target_link_libraries(${program} PRIVATE SUNDIALS::nvecmpiplusx MPI::MPI_C)
  endforeach()
  set(two_ranks "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} 2 ${MPIEXEC_PREFLAGS})
  add_labelled_test(host mpi_plus_x host ${two_ranks} $<TARGET_FILE:gnomon_tests> mpi_plus_x)
  add_labelled_test(gpu mpi_plus_x cuda ${two_ranks} $<TARGET_FILE:gnomon_tests> mpi_plus_x)
  add_labelled_test(emulator mpi_plus_x cuda
    ${two_ranks} $<TARGET_FILE:gnomon_emulated_tests> mpi_plus_x)
  # Open MPI: stay on this machine, run in containers and on one core, and its leaks are not ours.
  set_property(TEST host.mpi_plus_x gpu.mpi_plus_x emulator.mpi_plus_x APPEND PROPERTY ENVIRONMENT
    OMPI_MCA_btl=self,vader OMPI_MCA_pml=ob1 OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_plm=isolated
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
    OMPI_MCA_btl_vader_single_copy_mechanism=none LSAN_OPTIONS=detect_leaks=0)
else()
  add_skipped_test(host mpi_plus_x "there is no MPI, or no MPIPlusX in this SUNDIALS")
endif()

if(GNOMON_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
add_subdirectory(package)
