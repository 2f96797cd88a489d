cmake_minimum_required(VERSION 3.22)

# The public header is the one place where the version is written.
file(STRINGS include/gnomon/gnomon.h gnomon_version
     REGEX "^#define GNOMON_VERSION_(MAJOR|MINOR|PATCH) ")
list(TRANSFORM gnomon_version REPLACE "^.* " "")
list(JOIN gnomon_version "." gnomon_version)
project(Gnomon VERSION ${gnomon_version} LANGUAGES C CXX
        DESCRIPTION "A CUDA N_Vector for SUNDIALS")

option(GNOMON_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build the tests" ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The type of build" FORCE)
  endif()
endif()

include(GNUInstallDirs)
include(cmake/Cuda.cmake)
include(cmake/CompilerOptions.cmake)
include(cmake/Sundials.cmake)
include(cmake/OptionalParts.cmake)
find_package(Threads REQUIRED)
gnomon_optimise_without_build_type()

# The one public header that depends on the build.
string(REGEX MATCH "([0-9]+)\\.([0-9]+)" unused "${gnomon_sundials_release}")
set(release_major ${CMAKE_MATCH_1})
set(release_minor ${CMAKE_MATCH_2})
string(TOUPPER ${gnomon_sundials_precision} precision_in_capitals)
configure_file(cmake/sundials_check.h.in include/gnomon/sundials_check.h @ONLY)
set(gnomon_include_dirs "${PROJECT_SOURCE_DIR}/include" "${PROJECT_BINARY_DIR}/include")

# Refuses to install over SUNDIALS's own CUDA modules. It must precede every other install rule.
configure_file(cmake/CheckDestination.cmake.in CheckDestination.cmake @ONLY)
install(SCRIPT "${PROJECT_BINARY_DIR}/CheckDestination.cmake" ALL_COMPONENTS)

include(cmake/GnomonStandIn.cmake)
add_subdirectory(src)
include(cmake/Libraries.cmake)
add_subdirectory(src/sunlinsol)
add_subdirectory(src/compat)
if(gnomon_has_mpi)
  add_subdirectory(src/nvector/mpi)
endif()
if(NOT gnomon_no_fortran)
  add_subdirectory(fortran)
endif()

# After the last library.
include(cmake/Install.cmake)
include(cmake/PkgConfig.cmake)

option(GNOMON_BUILD_BENCHMARKS "Build the benchmarks" OFF)
if(GNOMON_BUILD_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
if(GNOMON_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
  enable_testing()
  add_subdirectory(test)
  add_subdirectory(fortran/test)
endif()
