add_subdirectory(emulator)

# Suites that run on every backend, on the CUDA one however it is provided, or in one place only.
set(suites_everywhere
  bad_operands.c binned_sums.c block_errors.c block_jacobian.c block_lu.c block_matrix.c
  block_solvers.c deferral.c edge_values.c exceptions.cpp foreign_helpers.c gmres.c gmres_solvers.c
  jacobian_in_solvers.c largest_weighted.c life_cycle.c magma_names.c max_norm.c
  max_norm_solvers.c memory_helper.c op_table.c operations.c pinned_sums.c policies.cpp
  preconditioned_solvers.c random_programs.c requests.c scatter.c solvers.c threads.c transfers.c)
set(suites_cuda
  every_kernel.c fused_shapes.c gram_schmidt.c late_launches.cpp ordering.c same_bits.c streams.c
  stress.c)
set(suites_emulator
  backends.c block_costs.c device_work.c devices.c emulator_itself.cpp failure_sweeps.c failures.c
  huge_lengths.c solver_costs.c)
set(suites_host host_backend.c)
set(suites_real_host gmres_hard_systems.c host_process.c)
if(gnomon_openmp_runtime)
  list(APPEND suites_host host_threads.c)
endif()
if(SUNDIALS_VERSION VERSION_GREATER_EQUAL 7)
  list(APPEND suites_everywhere direct_solvers.c)
endif()

set_source_files_properties(suites/policies.cpp PROPERTIES COMPILE_OPTIONS -fno-rtti)

function(add_test_support target)
  set(sources
    assemble.cu batch.c calls.c check.c decay.c exact.c fused_case.c harness.c oracle.c pool.c ring.c
    spgmr.c user_code.cu vectors.c)
  list(TRANSFORM sources PREPEND "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/support/")
  add_library(${target} STATIC ${sources})
  gnomon_set_compiler_options(${target})
  target_include_directories(${target} PUBLIC
    "${CMAKE_CURRENT_FUNCTION_LIST_DIR}" "${PROJECT_SOURCE_DIR}/src")
  target_link_libraries(${target} PUBLIC ${ARGN}
    SUNDIALS::arkode SUNDIALS::cvode SUNDIALS::ida SUNDIALS::kinsol SUNDIALS::nvecmanyvector
    SUNDIALS::nvecserial Threads::Threads m)
endfunction()

add_test_support(gnomon_test_support Gnomon::sunlinsolmagmadense)
add_subdirectory(support)

function(add_test_program program support)
  add_executable(${program} ${ARGN})
  gnomon_set_compiler_options(${program})
  target_link_libraries(${program} PRIVATE ${support})
endfunction()

set(real_suites ${suites_everywhere} ${suites_cuda})
set(emulated_suites ${real_suites} ${suites_emulator} ${suites_host})
list(APPEND real_suites ${suites_real_host})
list(TRANSFORM real_suites PREPEND suites/)
list(TRANSFORM emulated_suites PREPEND suites/)
add_test_program(gnomon_tests gnomon_test_support ${real_suites})
add_test_program(gnomon_emulated_tests gnomon_emulated_test_support ${emulated_suites})
target_link_options(gnomon_emulated_tests PRIVATE LINKER:--wrap=SUNDIALSGetVersionNumber)

# Tests named LABEL.NAME. Status 77, for no device, counts as skipped.
function(add_labelled_test label name backend)
  add_test(NAME ${label}.${name} COMMAND ${ARGN})
  # Spinning OpenMP threads would starve the tests that run beside them.
  set_tests_properties(${label}.${name} PROPERTIES LABELS ${label} SKIP_RETURN_CODE 77
    ENVIRONMENT "GNOMON_BACKEND=${backend};GNOMON_DEFER=;GNOMON_ERROR_NORM=;GNOMON_SUMS=;OMP_WAIT_POLICY=passive")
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

set(plain_suites ${suites_everywhere} ${suites_cuda} ${suites_emulator})
list(REMOVE_ITEM plain_suites every_kernel.c)
add_suites(emulator gnomon_emulated_tests cuda ${plain_suites})
set(check_every_kernel
  "${CMAKE_CURRENT_SOURCE_DIR}/emulator/check_every_kernel.sh" $<TARGET_FILE:gnomon_emulated_tests>)
add_labelled_test(emulator every_kernel cuda ${check_every_kernel} every_kernel)
add_labelled_test(emulator every_kernel_check_finds_a_gap cuda ${check_every_kernel} devices)
set_tests_properties(emulator.every_kernel_check_finds_a_gap PROPERTIES
  PASS_REGULAR_EXPRESSION "never launched: .*scatter_atomic_kernel")
add_suites(host gnomon_tests host ${suites_everywhere} ${suites_real_host})
set_property(TEST host.host_process APPEND PROPERTY ENVIRONMENT OMP_NUM_THREADS=4)
add_suites(host gnomon_emulated_tests host ${suites_host})
add_labelled_test(host sanitized_deferral host gnomon_emulated_tests deferral)
add_labelled_test(host sanitized_threads host gnomon_emulated_tests threads)
if(NOT gnomon_openmp_runtime)
  add_skipped_test(host host_threads "this build has no OpenMP")
endif()
if(NOT direct_solvers.c IN_LIST suites_everywhere)
  add_skipped_test(host direct_solvers "those of SUNDIALS 6 refuse any CUDA vector by its id")
endif()
add_suites(gpu gnomon_tests cuda ${suites_everywhere} ${suites_cuda})

# CVODES has every function of CVODE, so it must come first.
add_test_program(gnomon_adjoint_tests "SUNDIALS::cvodes;gnomon_test_support" suites/adjoint_solver.c)
add_suites(host gnomon_adjoint_tests host adjoint_solver.c)
add_suites(gpu gnomon_adjoint_tests cuda adjoint_solver.c)

# The sparse modules have programs of their own, so that the others need no cuSPARSE.
set(sparse_sources suites/sparse_names.c support/handles.c)
add_test_program(gnomon_emulated_sparse_tests gnomon_emulated_test_support ${sparse_sources})
add_suites(emulator gnomon_emulated_sparse_tests cuda sparse_names.c)
if(TARGET Gnomon::sunlinsolcusolversp)
  add_test_program(gnomon_sparse_tests gnomon_test_support ${sparse_sources})
  target_link_libraries(gnomon_sparse_tests PRIVATE Gnomon::sunlinsolcusolversp)
  add_suites(host gnomon_sparse_tests host sparse_names.c)

  # cuSPARSE is too large for the GPU report's bundle, and the modules run none of its kernels. So
  # on a card the suite links their archives by file, which leaves it out.
  set(modules gnomon_sunlinsolcusolversp_static gnomon_sunmatrixcusparse_static)
  list(TRANSFORM modules REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE archives)
  add_test_program(gnomon_gpu_sparse_tests "${archives};gnomon_test_support" ${sparse_sources})
  add_dependencies(gnomon_gpu_sparse_tests ${modules})
  target_compile_definitions(gnomon_gpu_sparse_tests PRIVATE GNOMON_SPARSE_MODULES WITHOUT_CUSPARSE)
  add_suites(gpu gnomon_gpu_sparse_tests cuda sparse_names.c)
else()
  add_skipped_test(host sparse_names "this toolkit lacks cuSPARSE or cuSOLVER")
  add_skipped_test(gpu sparse_names "this toolkit lacks cuSPARSE or cuSOLVER")
endif()

# Open MPI: stay on this machine, run in containers and on few cores, and its leaks are not ours.
set(mpi_launcher "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_PREFLAGS} ${MPIEXEC_NUMPROC_FLAG})
set(mpi_environment
  OMPI_MCA_btl=self,vader OMPI_MCA_pml=ob1 OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_plm=isolated
  OMPI_MCA_ess_singleton_isolated=1 OMPI_MCA_mpi_yield_when_idle=1
  OMPI_MCA_hwloc_base_binding_policy=none
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
  OMPI_MCA_btl_vader_single_copy_mechanism=none LSAN_OPTIONS=detect_leaks=0)

# A rank that waits for ever is a failure. Ranks yield as they wait, so other tests would starve
# them.
function(add_mpi_test label name)
  add_labelled_test(${ARGV})
  set_property(TEST ${label}.${name} APPEND PROPERTY ENVIRONMENT ${mpi_environment})
  set_tests_properties(${label}.${name} PROPERTIES TIMEOUT 600 RUN_SERIAL ON)
endfunction()

add_subdirectory(mpi)
if(GNOMON_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
add_subdirectory(package)
add_labelled_test(package docs host
  "${CMAKE_CURRENT_SOURCE_DIR}/docs/check_docs.sh" "${PROJECT_SOURCE_DIR}")
function(add_snippet_test group reason_to_skip)
  if(reason_to_skip)
    add_skipped_test(package snippets_${group} "${reason_to_skip}")
  else()
    add_outside_test(snippets_${group} "${CMAKE_CURRENT_SOURCE_DIR}/docs/check_snippets.sh" ${group})
    set_tests_properties(package.snippets_${group} PROPERTIES FIXTURES_REQUIRED installed)
  endif()
endfunction()
add_snippet_test(core "")
add_snippet_test(fortran "${gnomon_no_fortran}")
if(gnomon_has_mpi)
  add_snippet_test(mpi "")
else()
  add_snippet_test(mpi "there is no MPI")
endif()

add_labelled_test(package scripts host
  "${CMAKE_CURRENT_SOURCE_DIR}/scripts/check_environment.sh" "${PROJECT_SOURCE_DIR}")

set(layers "${CMAKE_CURRENT_SOURCE_DIR}/layers")
add_labelled_test(package layers host "${layers}/check_layers.sh" "${PROJECT_SOURCE_DIR}/src")
add_labelled_test(package layers_check_finds_a_violation host
  "${layers}/check_layers.sh" "${layers}/violation")
set_tests_properties(package.layers_check_finds_a_violation PROPERTIES
  PASS_REGULAR_EXPRESSION "common/low.h .layer 0. includes runtime/high.h .layer 1.")

add_labelled_test(package opcode_tables_need_every_trait host
  "${CMAKE_CURRENT_SOURCE_DIR}/tables/check_tables.sh" "${PROJECT_SOURCE_DIR}"
  "${CMAKE_C_COMPILER}" "$<TARGET_PROPERTY:gnomon_tests,INCLUDE_DIRECTORIES>")

if(GNOMON_BUILD_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
