# The block matrices and solver under the names of SUNDIALS's own modules, a library for each.
set(sources magma_matrix.c magma_solver.c sparse_matrix.c sparse_solver.c)
list(TRANSFORM sources PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/")
set(gnomon_compat_sources ${sources} PARENT_SCOPE)

# MACROS are defined for the module's users. The other arguments are gnomon_add_library's.
function(add_module name source)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "EXPORTS;MACROS;NEEDS;PUBLIC")
  gnomon_add_objects(gnomon_${name}_objects ${source} ../common/report.c)
  target_compile_definitions(gnomon_${name}_objects PRIVATE GNOMON_MAGMA_MODULES GNOMON_SPARSE_MODULES)
  gnomon_add_library(${name} OUTPUT_NAME sundials_${name} OBJECTS gnomon_${name}_objects LANGUAGE C
    EXPORTS ${arg_EXPORTS} NEEDS blocks ${arg_NEEDS} PUBLIC ${arg_PUBLIC})
  foreach(kind shared static)
    target_compile_definitions(gnomon_${name}_${kind} INTERFACE ${arg_MACROS})
  endforeach()
endfunction()

add_module(sunmatrixmagmadense magma_matrix.c EXPORTS "SUNMat*_MagmaDense*"
  MACROS SUNDIALS_SUNMATRIX_MAGMADENSE=1 GNOMON_MAGMA_MODULES)
add_module(sunlinsolmagmadense magma_solver.c EXPORTS "SUNLinSol*_MagmaDense*"
  MACROS SUNDIALS_SUNLINSOL_MAGMADENSE=1 NEEDS sunmatrixmagmadense)

# Some installations of the toolkit leave these libraries out.
if(TARGET CUDA::cusparse AND TARGET CUDA::cusolver)
  add_module(sunmatrixcusparse sparse_matrix.c EXPORTS "SUNMat*_cuSparse*" "Gnomon_*"
    MACROS SUNDIALS_SUNMATRIX_CUSPARSE=1 GNOMON_SPARSE_MODULES PUBLIC CUDA::cusparse)
  add_module(sunlinsolcusolversp sparse_solver.c EXPORTS "SUNLinSol*_cuSolverSp_batchQR*"
    MACROS SUNDIALS_SUNLINSOL_CUSOLVERSP=1 NEEDS sunmatrixcusparse PUBLIC CUDA::cusolver)
else()
  message(STATUS "Gnomon's sparse modules are not built: this toolkit lacks cuSPARSE or cuSOLVER")
endif()
