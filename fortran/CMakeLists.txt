function(gnomon_set_fortran_options target)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANG_AND_ID:Fortran,GNU>:-std=f2003;-pedantic;-Wall;-Wextra;-Wconversion>")
endfunction()

# Ninja does not trace a module to an OBJECT library, and would leave its users stale.
function(gnomon_uses_fortran_module source)
  set_source_files_properties(${source} PROPERTIES
    OBJECT_DEPENDS "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/fnvector_cuda_mod.F90")
endfunction()

set(modules "${CMAKE_CURRENT_BINARY_DIR}/modules")
set(installed_modules "${CMAKE_INSTALL_INCLUDEDIR}/gnomon/fortran")

add_library(gnomon_fortran_objects OBJECT fnvector_cuda_mod.F90)
gnomon_set_fortran_options(gnomon_fortran_objects)
target_link_libraries(gnomon_fortran_objects PRIVATE ${gnomon_sundials_fortran})
set_target_properties(gnomon_fortran_objects PROPERTIES
  POSITION_INDEPENDENT_CODE ON Fortran_MODULE_DIRECTORY "${modules}")

# Every compiler puts the module's name into the names of its procedures.
gnomon_add_library(fnveccuda_mod OUTPUT_NAME sundials_fnveccuda_mod
  OBJECTS gnomon_fortran_objects LANGUAGE Fortran EXPORTS "*fnvector_cuda_mod*"
  PUBLIC ${gnomon_sundials_fortran} PKG_CONFIG gnomon-fortran.pc.in)
foreach(kind shared static)
  target_include_directories(gnomon_fnveccuda_mod_${kind} INTERFACE
    "$<BUILD_INTERFACE:${modules}>" "$<INSTALL_INTERFACE:${installed_modules}>")
endforeach()
install(FILES "${modules}/fnvector_cuda_mod.mod" DESTINATION "${installed_modules}")

set(block_modules fgnomon_blocks_mod fsunlinsol_magmadense_mod fsunmatrix_magmadense_mod)
list(TRANSFORM block_modules APPEND .F90 OUTPUT_VARIABLE sources)
add_library(gnomon_fortran_block_objects OBJECT ${sources})
gnomon_set_fortran_options(gnomon_fortran_block_objects)
target_link_libraries(gnomon_fortran_block_objects PRIVATE gnomon_fnveccuda_mod_shared)
set_target_properties(gnomon_fortran_block_objects PROPERTIES
  POSITION_INDEPENDENT_CODE ON Fortran_MODULE_DIRECTORY "${modules}")
gnomon_add_library(fblocks_mod OUTPUT_NAME gnomon_fblocks_mod
  OBJECTS gnomon_fortran_block_objects LANGUAGE Fortran
  EXPORTS "*fgnomon_blocks_mod*" "*_magmadense_mod*" NEEDS fnveccuda_mod sunlinsolmagmadense)
foreach(module IN LISTS block_modules)
  gnomon_uses_fortran_module(${module}.F90)
  install(FILES "${modules}/${module}.mod" DESTINATION "${installed_modules}")
endforeach()

if(GNOMON_BUILD_EXAMPLES)
  add_executable(fortran_logistic example/logistic.F90)
  gnomon_set_fortran_options(fortran_logistic)
  gnomon_uses_fortran_module(example/logistic.F90)
  # CVODE fixes the arguments of the callback.
  target_compile_options(fortran_logistic PRIVATE
    $<$<COMPILE_LANG_AND_ID:Fortran,GNU>:-Wno-unused-dummy-argument>)
  target_link_libraries(fortran_logistic PRIVATE Gnomon::fnveccuda_mod SUNDIALS::fcvode_mod)
endif()
