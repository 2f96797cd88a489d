set(sources
  base/backend.c
  base/report.c
  cuda/kernels/chain.cu
  cuda/kernels/map.cu
  cuda/kernels/program.cu
  cuda/kernels/reduce.cu
  cuda/kernels/scatter.cu
  cuda/pending.c
  cuda/run.c
  cuda/scatter.c
  cuda/streams.c
  cuda/workspace.c
  defer/queue.c
  host/executor.c
  host/loops_avx2.c
  host/loops_avx512.c
  host/loops_baseline.c
  host/scatter.c
  host/sweep.c
  host/tile.c
  memory/builtin.c
  memory/copy.c
  memory/helper.c
  memory/source.c
  ops/call.c
  ops/element_wise.c
  ops/fused.c
  ops/partials.c
  ops/reduce.c
  ops/reductions.c
  ops/requests.c
  ops/scatter.c
  ops/steps.c
  policy/bridge.cpp
  policy/constructors.cpp
  record/bins.c
  record/program.c
  vector/arrays.c
  vector/deferral.c
  vector/execute.c
  vector/failure.c
  vector/family.c
  vector/life_cycle.c
  vector/op_table.c
  vector/policies.c
  vector/sums.c
  vector/transfer.c
  vector/vector.c)
list(TRANSFORM sources PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/")
set(gnomon_sources ${sources} PARENT_SCOPE)

# OpenMP is linked by its flag: given a path to libgomp, CMake warns that conda's would hide it.
separate_arguments(openmp NATIVE_COMMAND "${OpenMP_C_FLAGS}")
set(gnomon_system_libraries ${openmp} ${CMAKE_THREAD_LIBS_INIT} m)
set(gnomon_system_libraries ${gnomon_system_libraries} PARENT_SCOPE)

# What any build of these sources needs, the tests' emulated one included.
function(gnomon_set_library_options target)
  gnomon_set_compiler_options(${target})
  target_include_directories(${target} BEFORE PRIVATE
    "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/src")
  # Neither -f flag changes a value. They let loops with a choice or a root in them vectorise.
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:C>:-fno-trapping-math;-fno-math-errno;SHELL:${OpenMP_C_FLAGS}>")
  target_link_libraries(${target} PRIVATE ${gnomon_sundials_core} ${gnomon_system_libraries})
endfunction()

add_library(gnomon_objects OBJECT ${sources})
gnomon_set_library_options(gnomon_objects)
target_link_libraries(gnomon_objects PRIVATE CUDA::cudart)
set_target_properties(gnomon_objects PROPERTIES
  POSITION_INDEPENDENT_CODE ON VISIBILITY_INLINES_HIDDEN ON
  C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden)

option(GNOMON_NVTX "Mark each operation with an NVTX range, for Nsight" OFF)
if(GNOMON_NVTX)
  find_path(gnomon_nvtx_include nvtx3/nvToolsExt.h HINTS ${CUDAToolkit_INCLUDE_DIRS} NO_CACHE)
  if(NOT gnomon_nvtx_include)
    message(FATAL_ERROR "GNOMON_NVTX needs nvtx3/nvToolsExt.h, which this CUDA toolkit lacks")
  endif()
  target_include_directories(gnomon_objects SYSTEM PRIVATE "${gnomon_nvtx_include}")
  target_compile_definitions(gnomon_objects PRIVATE GN_NVTX)
  set(gnomon_system_libraries ${gnomon_system_libraries} ${CMAKE_DL_LIBS} PARENT_SCOPE)
endif()
