# Enables CUDA. Unless the user names architectures, the build runs on every card that the toolkit
# supports: it has machine code for each major architecture, and PTX, which the driver can compile
# for any later card. The PTX is for the oldest architecture, and for 8.0, the first with the
# asynchronous copies that the fused kernels are fastest with.
if(DEFINED CMAKE_CUDA_ARCHITECTURES OR DEFINED ENV{CUDAARCHS})
  enable_language(CUDA)
else()
  enable_language(CUDA)
  execute_process(COMMAND "${CMAKE_CUDA_COMPILER}" --list-gpu-arch OUTPUT_VARIABLE supported
                  COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "[0-9]+" supported "${supported}")
  list(SORT supported COMPARE NATURAL)
  list(POP_FRONT supported oldest)
  list(FILTER supported INCLUDE REGEX "0$")
  # 11.0 is the GPU of Jetson Thor, which comes only with an Arm processor.
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    list(REMOVE_ITEM supported 110)
  endif()
  list(TRANSFORM supported APPEND "-real")
  list(TRANSFORM supported REPLACE "^80-real$" "80")
  set(CMAKE_CUDA_ARCHITECTURES ${oldest} ${supported} CACHE STRING "CUDA architectures" FORCE)
endif()
message(STATUS "Gnomon's kernels are built for the architectures ${CMAKE_CUDA_ARCHITECTURES}")

find_package(CUDAToolkit 12 REQUIRED)

# Targets link CUDA::cudart, the shared runtime, by name. One runtime in the process then serves the
# library and its caller, so they agree on errors and devices.
set(CMAKE_CUDA_RUNTIME_LIBRARY None)
