# The modules of SUNDIALS for which Gnomon's libraries of the same names stand in. The build, the
# installation, the installed package and the overlay all read this list.

# `symbol` is one that the library defines. Its headers follow, and `folder` is the one under
# include/gnomon through which a program that links the library finds them before SUNDIALS's.
macro(gnomon_list_module module symbol folder)
  list(APPEND _gnomon_modules ${module})
  set(_gnomon_${module}_symbol ${symbol})
  set(_gnomon_${module}_folder ${folder})
  set(_gnomon_${module}_headers ${ARGN})
endmacro()

set(_gnomon_modules "")
gnomon_list_module(nveccuda N_VNew_Cuda first
  nvector/nvector_cuda.h nvector/nvector_cuda_deprecated.h
  sundials/sundials_cuda_policies.hpp sunmemory/sunmemory_cuda.h)
gnomon_list_module(sunmatrixmagmadense SUNMatrix_MagmaDense first-magma
  sunmatrix/sunmatrix_magmadense.h)
gnomon_list_module(sunlinsolmagmadense SUNLinSol_MagmaDense first-magma
  sunlinsol/sunlinsol_magmadense.h)
gnomon_list_module(sunmatrixcusparse SUNMatrix_cuSparse_NewCSR first-sparse
  sunmatrix/sunmatrix_cusparse.h)
gnomon_list_module(sunlinsolcusolversp SUNLinSol_cuSolverSp_batchQR first-sparse
  sunlinsol/sunlinsol_cusolversp_batchqr.h)

# Makes Gnomon's library stand in for the module. `target` is the name of its targets without
# _shared or _static.
function(gnomon_stand_in module target)
  set(symbol ${_gnomon_${module}_symbol})
  set(shared ${target}_shared)
  set(static ${target}_static)
  if(NOT TARGET SUNDIALS::${module})
    # SUNDIALS's own names, for build files written against its module.
    add_library(SUNDIALS::${module} ALIAS ${shared})
    add_library(SUNDIALS::${module}_shared ALIAS ${shared})
    add_library(SUNDIALS::${module}_static ALIAS ${static})
    return()
  endif()

  # SUNDIALS has the module, and the first definition on a link line wins. Link options precede
  # all libraries, but also the objects, so the linker must be told that the library is needed.
  set(shared_first
    "-Wl,--push-state,--no-as-needed \"$<TARGET_FILE:${shared}>\" -Wl,--pop-state")
  set(static_first "-Wl,--undefined=${symbol} \"$<TARGET_FILE:${static}>\"")
  foreach(kind shared static)
    string(REPLACE "," "$<COMMA>" option "${${kind}_first}")
    # BUILD_INTERFACE keeps it out of the export, which decides for itself when it is loaded.
    set_property(TARGET ${${kind}} APPEND PROPERTY INTERFACE_LINK_OPTIONS
                 "$<BUILD_INTERFACE:$<HOST_LINK:SHELL:${option}>>")
  endforeach()
endfunction()
