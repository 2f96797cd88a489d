# Refuses to install over SUNDIALS's own CUDA vector. It must precede every other install rule.
set(gnomon_contested_headers
  nvector/nvector_cuda.h sundials/sundials_cuda_policies.hpp sunmemory/sunmemory_cuda.h)

list(TRANSFORM gnomon_contested_headers PREPEND "${CMAKE_INSTALL_INCLUDEDIR}/"
     OUTPUT_VARIABLE contested_files)
foreach(suffix a so)
  list(APPEND contested_files "${CMAKE_INSTALL_LIBDIR}/libsundials_nveccuda.${suffix}")
endforeach()
configure_file(cmake/CheckDestination.cmake.in CheckDestination.cmake @ONLY)
install(SCRIPT "${PROJECT_BINARY_DIR}/CheckDestination.cmake" ALL_COMPONENTS)
