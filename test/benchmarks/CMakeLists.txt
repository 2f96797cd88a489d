# What scripts/gpu-report packs.
get_property(examples GLOBAL PROPERTY gnomon_tested_examples)
add_custom_target(bundled)
add_dependencies(bundled benchmarks gnomon_tests static_policies ${examples})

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
foreach(name operations solves scatter blocks host_cost)
  add_script_test(${name} "${here}/check_output.sh"
    "${PROJECT_SOURCE_DIR}/benchmarks" $<TARGET_FILE:benchmark_${name}> ${tiny})
endforeach()
add_labelled_test(benchmark another_library host benchmark_solves ${tiny} --cases ^cvode$
  --library twin=$<TARGET_FILE:Gnomon::nveccuda>)
set_tests_properties(benchmark.another_library PROPERTIES
  PASS_REGULAR_EXPRESSION "twin-deferred.*\\| 3000 \\|" FAIL_REGULAR_EXPRESSION "benchmark: ")
foreach(script report sweeps targets)
  add_script_test(${script} "${here}/check_${script}.sh" "${PROJECT_SOURCE_DIR}/benchmarks")
endforeach()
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
