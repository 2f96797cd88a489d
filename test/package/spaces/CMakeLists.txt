# Fills in every pkg-config template as a build would that has found everything under `spaced`.
cmake_minimum_required(VERSION 3.22)
project(Spaces VERSION 1 DESCRIPTION "Folders with spaces" LANGUAGES NONE)

set(CMAKE_INSTALL_PREFIX "${spaced}")
set(CMAKE_INSTALL_LIBDIR "${spaced}/gnomon lib")
set(CMAKE_INSTALL_FULL_LIBDIR "${CMAKE_INSTALL_LIBDIR}")
set(CMAKE_INSTALL_INCLUDEDIR "gnomon include")

set(gnomon_sundials_core SUNDIALS::core)
set(gnomon_sundials_fortran SUNDIALS::fcore_mod)
set(gnomon_sundials_include "${spaced}/sundials include")
set(gnomon_sundials_libdir "${spaced}/sundials lib")
set(gnomon_sundials_module_dir "${spaced}/fortran modules")

add_library(CUDA::cudart SHARED IMPORTED)
set_property(TARGET CUDA::cudart PROPERTY IMPORTED_LOCATION "${spaced}/cuda lib/libcudart.so")
set(CUDAToolkit_INCLUDE_DIRS "${spaced}/cuda include")

set(gnomon_sundials_has_mpi ON)
set(MPI_C_INCLUDE_DIRS "${spaced}/mpi include")
set(MPI_C_LIBRARIES "${spaced}/mpi lib/libmpi.so")

set(source "$ENV{SOURCE_DIR}")
file(GLOB_RECURSE templates "${source}/cmake/*.pc.in" "${source}/fortran/*.pc.in" "${source}/src/*.pc.in")
set_property(GLOBAL PROPERTY gnomon_pkg_config_templates ${templates})
include("${source}/cmake/PkgConfig.cmake")
