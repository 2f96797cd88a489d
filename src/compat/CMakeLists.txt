# The block matrix and solver under the names of SUNDIALS's own modules, a library for each.
set(gnomon_compat_sources "")

# add_module(NAME SOURCE EXPORTS MACRO NEEDED_LIBRARY...)
function(add_module name source exports macro)
  gnomon_add_objects(gnomon_${name}_objects ${source} ../common/report.c)
  target_compile_definitions(gnomon_${name}_objects PRIVATE GNOMON_MAGMA_MODULES)
  gnomon_add_library(${name} OUTPUT_NAME sundials_${name} OBJECTS gnomon_${name}_objects LANGUAGE C
    EXPORTS ${exports} NEEDS ${ARGN})
  foreach(kind shared static)
    target_compile_definitions(gnomon_${name}_${kind} INTERFACE ${macro}=1 GNOMON_MAGMA_MODULES)
  endforeach()
  list(APPEND gnomon_compat_sources "${CMAKE_CURRENT_SOURCE_DIR}/${source}")
  set(gnomon_compat_sources ${gnomon_compat_sources} PARENT_SCOPE)
endfunction()

add_module(sunmatrixmagmadense magma_matrix.c "SUNMat*_MagmaDense*" SUNDIALS_SUNMATRIX_MAGMADENSE blocks)
add_module(sunlinsolmagmadense magma_solver.c "SUNLinSol*_MagmaDense*" SUNDIALS_SUNLINSOL_MAGMADENSE
  blocks sunmatrixmagmadense)
set(gnomon_compat_sources ${gnomon_compat_sources} PARENT_SCOPE)

gnomon_stand_in(sunmatrixmagmadense SUNMatrix_MagmaDense gnomon_sunmatrixmagmadense)
gnomon_stand_in(sunlinsolmagmadense SUNLinSol_MagmaDense gnomon_sunlinsolmagmadense)
