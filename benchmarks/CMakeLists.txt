if(NOT gnomon_openmp_runtime)
  message(FATAL_ERROR "The benchmarks need OpenMP for their peers, and this build has none.")
endif()

add_library(benchmark_support STATIC
  cases.c contenders.c cub.cu data.c kernels.cu machine.c options.c peers.c race.c table.c)
gnomon_set_compiler_options(benchmark_support)
target_compile_options(benchmark_support PUBLIC "$<$<COMPILE_LANGUAGE:C>:SHELL:${gnomon_openmp_flags}>")
target_link_libraries(benchmark_support PUBLIC
  Gnomon::nveccuda SUNDIALS::nvecserial ${gnomon_system_libraries} ${CMAKE_DL_LIBS})
# By its file, since SUNDIALS's target also names libgomp's path, which CMake then warns about.
find_library(openmp_vector sundials_nvecopenmp PATHS "${SUNDIALS_DIR}/../.."
             NO_DEFAULT_PATH NO_CACHE)
if(openmp_vector)
  target_compile_definitions(benchmark_support PRIVATE HAVE_OPENMP_VECTOR)
  target_link_libraries(benchmark_support PRIVATE "${openmp_vector}")
endif()

add_custom_target(benchmarks)
function(add_benchmark name)
  add_executable(benchmark_${name} ${name}.c ${ARGN})
  gnomon_set_compiler_options(benchmark_${name})
  set_target_properties(benchmark_${name} PROPERTIES OUTPUT_NAME ${name})
  target_link_libraries(benchmark_${name} PRIVATE benchmark_support)
  add_dependencies(benchmarks benchmark_${name})
endfunction()

add_benchmark(operations)
add_benchmark(round_trip)
add_benchmark(host_cost)
# CVODES holds all of CVODE, under the same names, so one program cannot link both.
add_benchmark(solves solvers.c)
target_link_libraries(benchmark_solves PRIVATE
  SUNDIALS::arkode SUNDIALS::cvodes SUNDIALS::ida SUNDIALS::kinsol)
add_benchmark(tolerances)
target_link_libraries(benchmark_tolerances PRIVATE Gnomon::blocks SUNDIALS::cvode)
add_benchmark(scatter)
add_benchmark(blocks block_peers.c)
target_link_libraries(benchmark_blocks PRIVATE Gnomon::blocks SUNDIALS::sunlinsoldense)

if(gnomon_has_mpi)
  add_benchmark(ranks)
  target_link_libraries(benchmark_ranks PRIVATE Gnomon::mpi)
  if(TARGET SUNDIALS::nvecmpiplusx)
    target_compile_definitions(benchmark_ranks PRIVATE HAVE_MPI_PLUS_X)
    target_link_libraries(benchmark_ranks PRIVATE SUNDIALS::nvecmpiplusx)
  endif()
endif()
