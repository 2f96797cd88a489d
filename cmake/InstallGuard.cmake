# Refuses to install over SUNDIALS's own CUDA modules. It must precede every other install rule.
set(gnomon_vector_headers
  nvector/nvector_cuda.h nvector/nvector_cuda_deprecated.h
  sundials/sundials_cuda_policies.hpp sunmemory/sunmemory_cuda.h)
set(gnomon_magma_headers sunlinsol/sunlinsol_magmadense.h sunmatrix/sunmatrix_magmadense.h)
set(gnomon_sparse_headers sunlinsol/sunlinsol_cusolversp_batchqr.h sunmatrix/sunmatrix_cusparse.h)

set(contested_files ${gnomon_vector_headers} ${gnomon_magma_headers} ${gnomon_sparse_headers})
list(TRANSFORM contested_files PREPEND "${CMAKE_INSTALL_INCLUDEDIR}/")
foreach(module nveccuda sunlinsolmagmadense sunmatrixmagmadense sunlinsolcusolversp sunmatrixcusparse)
  foreach(suffix a so)
    list(APPEND contested_files "${CMAKE_INSTALL_LIBDIR}/libsundials_${module}.${suffix}")
  endforeach()
endforeach()
configure_file(cmake/CheckDestination.cmake.in CheckDestination.cmake @ONLY)
install(SCRIPT "${PROJECT_BINARY_DIR}/CheckDestination.cmake" ALL_COMPONENTS)
