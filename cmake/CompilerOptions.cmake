# The language standards, warnings and floating-point rules for all of the project's code.
# CMAKE_COMPILE_WARNING_AS_ERROR, which the "strict" preset sets, turns the warnings into errors.
function(gnomon_set_compiler_options target)
  set_target_properties(${target} PROPERTIES
    C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF
    CXX_STANDARD 17 CXX_STANDARD_REQUIRED ON CXX_EXTENSIONS OFF
    CUDA_STANDARD 17 CUDA_STANDARD_REQUIRED ON)
  target_compile_definitions(${target} PRIVATE $<$<COMPILE_LANGUAGE:C>:_POSIX_C_SOURCE=200809L>)

  # mpi.h, which SUNDIALS's headers may include, would make C++ code need a further library.
  target_compile_definitions(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX,CUDA>:OMPI_SKIP_MPICXX;MPICH_SKIP_MPICXX>")

  # IEEE arithmetic without contraction, whatever a parent project has asked for: binned sums and
  # NaNs depend on it, and the CPU and the GPU then round alike. CMake drops an option that the
  # parent has given already, wherever that stands, unless it is part of a SHELL group.
  set(ieee "-fno-fast-math -ffp-contract=off")
  string(REPLACE " " "," ieee_for_nvcc "${ieee}")
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:C,CXX>:SHELL:${ieee}>"
    "$<$<COMPILE_LANGUAGE:CUDA>:SHELL:-fmad=false -ftz=false -prec-div=true -prec-sqrt=true>"
    "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=${ieee_for_nvcc}>")

  set(host -Wall -Wextra -Wshadow -Wconversion -Wdouble-promotion -Wformat=2
    # The opcode tables rely on this: a switch that lacks a case must not compile.
    -Werror=switch)
  list(JOIN host "," host_for_nvcc)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:C,CXX>:${host};-Wpedantic;-Wsign-conversion;-Wcast-qual;-Wundef;-Wvla>"
    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
    "$<$<COMPILE_LANGUAGE:CXX>:-Wnon-virtual-dtor>"
    # Clang warns of each `omp simd` loop that it leaves scalar, however short the loop is.
    "$<$<COMPILE_LANG_AND_ID:C,Clang>:-Wno-pass-failed>"
    # nvcc hands over one preprocessed file, so Clang takes a header's functions for the file's own.
    # nvcc itself still reports those that really are unused.
    "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=${host_for_nvcc},-Wno-unused-function>")
endfunction()

# A parent project with no build type would leave Gnomon unoptimised, and many times slower. This
# sets the flags of the calling folder and those below it, so the parent's stay as they are. A level
# that the parent has chosen comes later on the command line, and holds.
function(gnomon_optimise_without_build_type)
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(multi_config OR CMAKE_BUILD_TYPE)
    return()
  endif()
  message(STATUS "There is no build type, so Gnomon's own code is compiled with -O3 by default")
  foreach(language C CXX Fortran)
    set(CMAKE_${language}_FLAGS "-O3 ${CMAKE_${language}_FLAGS}" PARENT_SCOPE)
  endforeach()
  # nvcc optimises device code anyway, and warns if it gets two -O options of its own.
  set(CMAKE_CUDA_FLAGS "-Xcompiler -O3 ${CMAKE_CUDA_FLAGS}" PARENT_SCOPE)
endfunction()
