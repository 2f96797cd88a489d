# Decides whether the build has Fortran, MPI and OpenMP.

# An option that is ON, OFF, or by default AUTO. `result` gets its value in capitals.
function(gnomon_auto_option name meaning result)
  set(${name} AUTO CACHE STRING "${meaning}: ON, OFF, or AUTO if possible")
  set_property(CACHE ${name} PROPERTY STRINGS AUTO ON OFF)
  string(TOUPPER "${${name}}" value)
  if(NOT value MATCHES "^(AUTO|ON|OFF|TRUE|FALSE|YES|NO|1|0)$")
    message(FATAL_ERROR "${name} is ${${name}}, not AUTO, ON or OFF.")
  endif()
  set(${result} ${value} PARENT_SCOPE)
endfunction()

# Enables Fortran if the module can be built. If not, gnomon_no_fortran says why.
gnomon_auto_option(GNOMON_BUILD_FORTRAN "Build the Fortran module" fortran_wanted)

include(CheckLanguage)
include(CheckSourceCompiles)
include("${CMAKE_CURRENT_LIST_DIR}/GnomonFortranModules.cmake")

# The result is not cached, since the next run may be given another SUNDIALS.
function(gnomon_can_read_modules result)
  set(CMAKE_REQUIRED_INCLUDES "${gnomon_sundials_module_dir}")
  set(CMAKE_REQUIRED_QUIET ON)
  check_source_compiles(Fortran "use ${gnomon_sundials_module}\nend" gnomon_readable SRC_EXT F90)
  set(${result} "${gnomon_readable}" PARENT_SCOPE)
  unset(gnomon_readable CACHE)
endfunction()

if(SUNDIALS_VERSION VERSION_LESS 7)
  set(gnomon_sundials_module fsundials_nvector_mod)
else()
  set(gnomon_sundials_module fsundials_core_mod)
endif()
gnomon_find_sundials_modules(gnomon_sundials_fortran gnomon_sundials_module_dir)

set(gnomon_no_fortran "")
if(NOT fortran_wanted)
  set(gnomon_no_fortran "GNOMON_BUILD_FORTRAN is off")
elseif(NOT gnomon_sundials_module_dir)
  set(gnomon_no_fortran "this SUNDIALS has no Fortran modules")
else()
  check_language(Fortran)
  if(NOT gnomon_sundials_precision STREQUAL "double")
    set(gnomon_no_fortran "the Fortran modules of SUNDIALS are for double precision only")
  elseif(NOT CMAKE_Fortran_COMPILER)
    set(gnomon_no_fortran "there is no Fortran compiler")
    unset(CMAKE_Fortran_COMPILER CACHE) # look again next time
  else()
    enable_language(Fortran)
    gnomon_can_read_modules(readable)
    if(NOT readable)
      set(gnomon_no_fortran
          "${CMAKE_Fortran_COMPILER} cannot read the modules in ${gnomon_sundials_module_dir}")
    endif()
  endif()
endif()

if(NOT gnomon_no_fortran)
  gnomon_repair_sundials_modules()
elseif(fortran_wanted AND NOT fortran_wanted STREQUAL "AUTO")
  message(FATAL_ERROR "GNOMON_BUILD_FORTRAN is on, but ${gnomon_no_fortran}.")
else()
  message(STATUS "Gnomon's Fortran module is not built: ${gnomon_no_fortran}")
endif()

# Sets gnomon_has_mpi if the MPI library is to be built.
gnomon_auto_option(GNOMON_BUILD_MPI "Build the MPI vector" mpi_wanted)
set(gnomon_has_mpi OFF)
if(mpi_wanted STREQUAL "AUTO")
  find_package(MPI 3 QUIET COMPONENTS C)
  set(gnomon_has_mpi ${MPI_C_FOUND})
elseif(mpi_wanted)
  find_package(MPI 3 REQUIRED COMPONENTS C)
  set(gnomon_has_mpi ON)
endif()

# Sets gnomon_openmp_flags to what the C compiler needs for the host backend's pragmas, and
# gnomon_openmp_runtime to what links its threads, or to nothing in a build without them.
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
