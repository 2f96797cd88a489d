# The real SUNDIALS, as if it had been built with CUDA: the decoy's headers share a folder with the
# solvers', and its targets have the shape of SUNDIALS's own.
include("$ENV{SUNDIALS_DIR}/SUNDIALSConfig.cmake")
if(TARGET SUNDIALS::nveccuda)
  return()
endif()

get_filename_component(mock "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
add_library(SUNDIALS::nveccuda_shared SHARED IMPORTED)
add_library(SUNDIALS::nveccuda_static STATIC IMPORTED)
add_library(SUNDIALS::nveccuda INTERFACE IMPORTED)
target_link_libraries(SUNDIALS::nveccuda INTERFACE SUNDIALS::nveccuda_shared)
set_target_properties(SUNDIALS::nveccuda_shared PROPERTIES
  IMPORTED_LOCATION "${mock}/$ENV{LIBDIR}/libsundials_nveccuda.so.7")
set_target_properties(SUNDIALS::nveccuda_static PROPERTIES
  IMPORTED_LOCATION "${mock}/$ENV{LIBDIR}/libsundials_nveccuda.a")
foreach(library cvode nveccuda_shared nveccuda_static)
  target_include_directories(SUNDIALS::${library} BEFORE INTERFACE "${mock}/$ENV{INCLUDEDIR}")
endforeach()
