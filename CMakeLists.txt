cmake_minimum_required(VERSION 3.22)

include(cmake/Version.cmake)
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
include(cmake/Fortran.cmake)
find_package(OpenMP REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)

include(cmake/InstallGuard.cmake)
add_subdirectory(src)
include(cmake/Libraries.cmake)
if(NOT gnomon_no_fortran)
  add_subdirectory(fortran)
endif()

# After the last library.
include(cmake/Install.cmake)
include(cmake/PkgConfig.cmake)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Archive.cmake)
endif()

if(GNOMON_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
  enable_testing()
  add_subdirectory(test)
  add_subdirectory(fortran/test)
endif()
