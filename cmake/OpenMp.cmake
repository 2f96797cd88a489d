# Sets gnomon_openmp_flags to what the C compiler needs for the host backend's pragmas, and
# gnomon_openmp_runtime to what links its threads, or to nothing in a build without them.
include("${CMAKE_CURRENT_LIST_DIR}/AutoOption.cmake")
gnomon_auto_option(GNOMON_OPENMP "Give the host backend OpenMP's threads" openmp_wanted)
if(openmp_wanted STREQUAL "AUTO")
  find_package(OpenMP QUIET COMPONENTS C)
elseif(openmp_wanted)
  find_package(OpenMP REQUIRED COMPONENTS C)
endif()

if(openmp_wanted AND OpenMP_C_FOUND)
  # It is linked by its flag: given a path to libgomp, CMake warns that conda's would hide it.
  separate_arguments(gnomon_openmp_runtime NATIVE_COMMAND "${OpenMP_C_FLAGS}")
  set(gnomon_openmp_flags "${OpenMP_C_FLAGS}")
else()
  message(STATUS "Gnomon is built without OpenMP, so its host backend has one thread")
  set(gnomon_openmp_runtime "")
  set(gnomon_openmp_flags -fopenmp-simd) # vectorises the loops, and needs no runtime
endif()
