# What scripts/gpu-report packs.
get_property(examples GLOBAL PROPERTY gnomon_tested_examples)
add_custom_target(bundled)
add_dependencies(bundled benchmarks gnomon_tests gnomon_adjoint_tests static_policies ${examples})
if(TARGET gnomon_gpu_sparse_tests)
  add_dependencies(bundled gnomon_gpu_sparse_tests)
endif()

find_package(Python3 3.8 QUIET)
function(add_script_test name)
  if(Python3_FOUND)
    add_labelled_test(benchmark ${name} host ${ARGN})
    set_property(TEST benchmark.${name} APPEND PROPERTY ENVIRONMENT "PYTHON=${Python3_EXECUTABLE}")
  else()
    add_skipped_test(benchmark ${name} "there is no Python 3.8 or later")
  endif()
endfunction()

# The benchmarks check their own results. These tests run them on short vectors, and judge no time.
set(here "${CMAKE_CURRENT_SOURCE_DIR}")
set(tiny --lengths 100,3000 --rounds 1 --sample-ms 0)
foreach(name operations round_trip solves scatter blocks host_cost)
  add_script_test(${name} "${here}/check_output.sh"
    "${PROJECT_SOURCE_DIR}/benchmarks" $<TARGET_FILE:benchmark_${name}> ${tiny})
endforeach()
add_labelled_test(benchmark tolerances host benchmark_tolerances)
add_labelled_test(benchmark another_library host benchmark_solves ${tiny} --cases ^cvode$
  --library twin=$<TARGET_FILE:Gnomon::nveccuda>)
set_tests_properties(benchmark.another_library PROPERTIES
  PASS_REGULAR_EXPRESSION "twin-deferred.*\\| 3000 \\|" FAIL_REGULAR_EXPRESSION "benchmark: ")
add_labelled_test(benchmark another_block_library host benchmark_blocks ${tiny} --cases ^lu_setup_13$
  --library twin=$<TARGET_FILE:Gnomon::blocks>)
set_tests_properties(benchmark.another_block_library PROPERTIES
  PASS_REGULAR_EXPRESSION "twin.*\\| 3000 \\|" FAIL_REGULAR_EXPRESSION "benchmark: ")
foreach(script report sweeps targets)
  add_script_test(${script} "${here}/check_${script}.sh" "${PROJECT_SOURCE_DIR}/benchmarks")
endforeach()

# Adds a program made of files of the benchmarks and of this folder.
function(add_benchmark_variant name)
  add_test_program(${name} benchmark_support ${ARGN})
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}/benchmarks")
endfunction()

set(sources "${PROJECT_SOURCE_DIR}/benchmarks")
set(solvers SUNDIALS::arkode SUNDIALS::cvodes SUNDIALS::ida SUNDIALS::kinsol)
add_benchmark_variant(second_solve second_solve.c "${sources}/solvers.c")
target_link_libraries(second_solve PRIVATE ${solvers})
target_link_options(second_solve PRIVATE LINKER:--wrap=now)
add_labelled_test(benchmark second_solve host second_solve)

foreach(name blocks operations solves)
  add_benchmark_variant(${name}_with_faulty_peers "${sources}/${name}.c" faulty_peers.c)
  target_link_options(${name}_with_faulty_peers PRIVATE LINKER:--wrap=N_VNew_Serial)
  add_labelled_test(benchmark ${name}_with_faulty_peers host
    "${here}/check_faulty_peers.sh" ${name} $<TARGET_FILE:${name}_with_faulty_peers> ${tiny})
endforeach()
target_link_libraries(blocks_with_faulty_peers PRIVATE Gnomon::blocks)
target_sources(solves_with_faulty_peers PRIVATE "${sources}/solvers.c")
target_link_libraries(solves_with_faulty_peers PRIVATE ${solvers})

add_test_program(gnomon_faulty_tests gnomon_test_support faulty_suite.c)
add_test_program(gnomon_faulty_mpi_tests gnomon_test_support faulty_suite.c)
target_compile_definitions(gnomon_faulty_mpi_tests PRIVATE AS_IF_ON_RANKS)
add_labelled_test(benchmark harness host "${here}/check_harness.sh"
  $<TARGET_FILE:gnomon_faulty_tests> $<TARGET_FILE:gnomon_faulty_mpi_tests>)

if(gnomon_has_mpi AND MPIEXEC_EXECUTABLE)
  add_mpi_test(benchmark ranks host ${mpi_launcher} 2 $<TARGET_FILE:benchmark_ranks> ${tiny})
else()
  add_skipped_test(benchmark ranks "there is no MPI")
endif()

# For clang-tidy, which reads kernels only as the emulator compiles them.
gnomon_emulate_kernels("${PROJECT_SOURCE_DIR}/benchmarks/kernels.cu")
add_library(emulated_benchmark_kernels OBJECT "${PROJECT_SOURCE_DIR}/benchmarks/kernels.cu")
gnomon_set_compiler_options(emulated_benchmark_kernels)
target_link_libraries(emulated_benchmark_kernels PRIVATE gnomon_emulated)
