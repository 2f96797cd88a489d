# The language standards, warnings and floating-point rules for all of the project's code.
# CMAKE_COMPILE_WARNING_AS_ERROR, which the "strict" preset sets, turns the warnings into errors.
function(gnomon_set_compiler_options target)
  set_target_properties(${target} PROPERTIES
    C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF
    CXX_STANDARD 17 CXX_STANDARD_REQUIRED ON CXX_EXTENSIONS OFF
    CUDA_STANDARD 17 CUDA_STANDARD_REQUIRED ON)
  target_compile_definitions(${target} PRIVATE $<$<COMPILE_LANGUAGE:C>:_POSIX_C_SOURCE=200809L>)

  # No contraction, so that the CPU and the GPU round alike.
  set(host -ffp-contract=off -Wall -Wextra -Wshadow -Wconversion -Wdouble-promotion -Wformat=2
    # The opcode tables rely on this: a switch that lacks a case must not compile.
    -Werror=switch)
  list(JOIN host "," host_for_nvcc)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:C,CXX>:${host};-Wpedantic;-Wsign-conversion;-Wcast-qual;-Wundef;-Wvla>"
    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
    "$<$<COMPILE_LANGUAGE:CXX>:-Wnon-virtual-dtor>"
    "$<$<COMPILE_LANGUAGE:CUDA>:-fmad=false;-Xcompiler=${host_for_nvcc}>")
endfunction()
