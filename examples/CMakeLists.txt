# A library of its own, so that libpng's include folder, which may hold another SUNDIALS, reaches
# nothing else.
add_library(example_picture STATIC common/picture.c)
gnomon_set_compiler_options(example_picture)
target_link_libraries(example_picture PRIVATE ${gnomon_sundials_core})
find_package(PNG QUIET)
if(PNG_FOUND)
  target_compile_definitions(example_picture PRIVATE HAVE_LIBPNG)
  target_link_libraries(example_picture PRIVATE PNG::PNG)
endif()

# SOURCES are relative to this folder.
function(gnomon_add_example target)
  cmake_parse_arguments(PARSE_ARGV 1 example "" "" "SOURCES;LIBRARIES")
  list(TRANSFORM example_SOURCES PREPEND "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/")
  add_executable(${target} ${example_SOURCES})
  gnomon_set_compiler_options(${target})
  target_link_libraries(${target} PRIVATE ${example_LIBRARIES})
endfunction()

# The libraries are Gnomon's, or the tests' emulated builds of them, whose targets have a `prefix`.
function(gnomon_add_examples prefix library blocks_library mpi_library)
  set(here "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  set(common ${prefix}example_common)
  add_library(${common} STATIC "${here}/common/example.c" "${here}/common/logistic.c")
  gnomon_set_compiler_options(${common})
  target_include_directories(${common} PUBLIC "${here}")
  target_link_libraries(${common} PUBLIC ${library} m)

  gnomon_add_example(${prefix}first_program SOURCES first_program.c
    LIBRARIES ${library} SUNDIALS::cvode)
  gnomon_add_example(${prefix}arkode_explicit SOURCES arkode_explicit.c
    LIBRARIES ${common} SUNDIALS::arkode)
  gnomon_add_example(${prefix}arkode_imex SOURCES arkode_imex.c
    LIBRARIES ${common} SUNDIALS::arkode)
  gnomon_add_example(${prefix}cvodes_forward SOURCES cvodes_forward.c
    LIBRARIES ${common} SUNDIALS::cvodes)
  gnomon_add_example(${prefix}cvodes_adjoint SOURCES cvodes_adjoint.c
    LIBRARIES ${common} SUNDIALS::cvodes)
  gnomon_add_example(${prefix}kinsol_anderson SOURCES kinsol_anderson.c
    LIBRARIES ${common} SUNDIALS::kinsol)
  gnomon_add_example(${prefix}ida_heat SOURCES ida_heat/main.c ida_heat/residual.cu
    LIBRARIES ${common} SUNDIALS::ida)
  gnomon_add_example(${prefix}chemistry
    SOURCES chemistry/main.c chemistry/box.c chemistry/reactions.cu
    LIBRARIES ${common} ${blocks_library} SUNDIALS::cvode Threads::Threads)
  gnomon_add_example(${prefix}arena SOURCES arena/main.c arena/arena.c common/logistic_solve.c
    LIBRARIES ${common} SUNDIALS::arkode)
  gnomon_add_example(${prefix}tuning SOURCES tuning.c common/logistic_solve.c
    LIBRARIES ${common} SUNDIALS::arkode)
  gnomon_add_example(${prefix}checkpoint SOURCES checkpoint/main.c checkpoint/file.c
    LIBRARIES ${common} SUNDIALS::arkode)
  if(gnomon_has_mpi)
    gnomon_add_example(${prefix}reacting_flow
      SOURCES reacting_flow/main.c reacting_flow/domain.c reacting_flow/flame.cu
              reacting_flow/reference.c
      LIBRARIES ${common} ${blocks_library} ${mpi_library} example_picture SUNDIALS::arkode
                SUNDIALS::cvode SUNDIALS::nvecserial)
  endif()
endfunction()

gnomon_add_examples("" Gnomon::nveccuda Gnomon::blocks Gnomon::mpi)
add_subdirectory(reaction_diffusion)
