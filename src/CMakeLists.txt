set(sources
  common/backend_choice.c
  common/environment.c
  common/report.c
  nvector/cuda/arrays.c
  nvector/cuda/buffer.c
  nvector/cuda/call.c
  nvector/cuda/call_check.c
  nvector/cuda/context/context.c
  nvector/cuda/context/execute.c
  nvector/cuda/context/queue.c
  nvector/cuda/context/stream_move.c
  nvector/cuda/deferral.c
  nvector/cuda/device/backend.c
  nvector/cuda/device/future.c
  nvector/cuda/device/kernels/map.cu
  nvector/cuda/device/kernels/program_binned.cu
  nvector/cuda/device/kernels/program_map.cu
  nvector/cuda/device/kernels/program_reduce.cu
  nvector/cuda/device/kernels/reduce.cu
  nvector/cuda/device/kernels/scatter.cu
  nvector/cuda/device/kernels/search.cu
  nvector/cuda/device/run.c
  nvector/cuda/device/scatter.c
  nvector/cuda/device/workspace.c
  nvector/cuda/element_wise.c
  nvector/cuda/error_norm.c
  nvector/cuda/fused.c
  nvector/cuda/gmres/least_squares.c
  nvector/cuda/gmres/operator.c
  nvector/cuda/gmres/solve.c
  nvector/cuda/gmres/spgmr.c
  nvector/cuda/host/backend.c
  nvector/cuda/host/loops_avx2.c
  nvector/cuda/host/loops_avx512.c
  nvector/cuda/host/loops_baseline.c
  nvector/cuda/host/parallel_loop.c
  nvector/cuda/host/run.c
  nvector/cuda/host/scatter.c
  nvector/cuda/host/threads.c
  nvector/cuda/host/tile.c
  nvector/cuda/host/workspace.c
  nvector/cuda/host_array.c
  nvector/cuda/ir/bins.c
  nvector/cuda/ir/fused_program.c
  nvector/cuda/life_cycle.c
  nvector/cuda/map_call.c
  nvector/cuda/op_table.c
  nvector/cuda/partials.c
  nvector/cuda/pointers.c
  nvector/cuda/policies.c
  nvector/cuda/reduce_call.c
  nvector/cuda/reductions.c
  nvector/cuda/requests.c
  nvector/cuda/scatter.c
  nvector/cuda/search.c
  nvector/cuda/sticky_error.c
  nvector/cuda/sums.c
  nvector/cuda/transfer.c
  nvector/cuda/vector.c
  runtime/device.c
  runtime/driver.c
  runtime/marker.c
  runtime/policy.cpp
  runtime/policy_constructors.cpp
  runtime/streams.c
  sunmemory/builtin.c
  sunmemory/copy.c
  sunmemory/helper.c
  sunmemory/pinned_pages.c
  sunmemory/source.c)
list(TRANSFORM sources PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/")
set(gnomon_sources ${sources} PARENT_SCOPE)

# OpenMP's threads outlive our last call, and would crash if dlclose unloaded their code with ours.
set(never_unload -Wl,-z,nodelete)
set(gnomon_system_libraries
  ${gnomon_openmp_runtime} ${never_unload} ${CMAKE_THREAD_LIBS_INIT} ${CMAKE_DL_LIBS} m)
set(gnomon_system_libraries ${gnomon_system_libraries} PARENT_SCOPE)

# What any build of these sources needs, the tests' emulated one included.
function(gnomon_set_library_options target)
  gnomon_set_compiler_options(${target})
  target_include_directories(${target} BEFORE PRIVATE ${gnomon_include_dirs} "${PROJECT_SOURCE_DIR}/src")
  # -fno-math-errno changes no value, and lets a square root be one instruction.
  # -fexceptions runs the GN_CLEANUP functions when a caller's handler or helper throws.
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:C>:SHELL:-fexceptions -fno-math-errno ${gnomon_openmp_flags}>")
  target_link_libraries(${target} PRIVATE ${gnomon_sundials_core} ${gnomon_system_libraries})
endfunction()

# gnomon_add_objects(TARGET SOURCE...): the objects of one of the libraries.
function(gnomon_add_objects target)
  add_library(${target} OBJECT ${ARGN})
  gnomon_set_library_options(${target})
  target_link_libraries(${target} PRIVATE CUDA::cudart)
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON VISIBILITY_INLINES_HIDDEN ON
    C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden)
endfunction()

gnomon_add_objects(gnomon_objects ${sources})

option(GNOMON_NVTX "Mark each operation with an NVTX range, for Nsight" OFF)
if(GNOMON_NVTX)
  find_path(gnomon_nvtx_include nvtx3/nvToolsExt.h HINTS ${CUDAToolkit_INCLUDE_DIRS} NO_CACHE)
  if(NOT gnomon_nvtx_include)
    message(FATAL_ERROR "GNOMON_NVTX needs nvtx3/nvToolsExt.h, which this CUDA toolkit lacks")
  endif()
  target_include_directories(gnomon_objects SYSTEM PRIVATE "${gnomon_nvtx_include}")
  target_compile_definitions(gnomon_objects PRIVATE GN_NVTX)
endif()
