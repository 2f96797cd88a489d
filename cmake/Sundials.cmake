# Finds SUNDIALS, and refuses one that Gnomon cannot serve. It sets gnomon_sundials_core to the
# library that has the generic functions, gnomon_sundials_libdir to its folder, and the variables
# of gnomon_describe_sundials.
include("${CMAKE_CURRENT_LIST_DIR}/GnomonSundials.cmake")
gnomon_find_sundials(problem)
if(problem)
  message(FATAL_ERROR "${problem}")
elseif(DEFINED gnomon_overlay_sundials)
  message(FATAL_ERROR "${SUNDIALS_DIR} is in an overlay, which has a Gnomon already. "
                      "Set SUNDIALS_DIR to ${gnomon_overlay_sundials}.")
elseif(SUNDIALS_VERSION VERSION_LESS 6.4)
  message(FATAL_ERROR "The SUNDIALS in ${SUNDIALS_DIR} is release ${SUNDIALS_VERSION}. "
                      "Gnomon needs 6.4 or later.")
elseif(SUNDIALS_VERSION VERSION_LESS 7)
  set(gnomon_sundials_core SUNDIALS::generic)
else()
  set(gnomon_sundials_core SUNDIALS::core)
endif()

gnomon_describe_sundials(${gnomon_sundials_core} gnomon_sundials)
if(NOT gnomon_sundials_precision MATCHES "^(double|single)$")
  message(FATAL_ERROR "The SUNDIALS in ${SUNDIALS_DIR} uses ${gnomon_sundials_precision} precision, "
                      "which GPUs lack. Gnomon needs one built in double or single precision.")
endif()
message(STATUS "Gnomon uses ${gnomon_sundials_kind}, from ${SUNDIALS_DIR}")

gnomon_sundials_file_target(${gnomon_sundials_core} core)
get_target_property(core_file ${core} LOCATION)
cmake_path(GET core_file PARENT_PATH gnomon_sundials_libdir)

# A SUNDIALS 7 that was built with MPI includes mpi.h in every header.
get_target_property(core_libraries ${core} INTERFACE_LINK_LIBRARIES)
set(gnomon_sundials_has_mpi OFF)
if(core_libraries MATCHES "MPI::MPI_C")
  set(gnomon_sundials_has_mpi ON)
endif()
