# Makes one of Gnomon's libraries stand in for SUNDIALS's module of the same name, in the build tree
# and in the installed package. `symbol` is one that it defines, and `target` is the name of its
# targets without _shared or _static.
function(gnomon_stand_in module symbol target)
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

# `prefix` is that of Gnomon's targets.
function(gnomon_stand_in_for_block_modules prefix)
  gnomon_stand_in(sunmatrixmagmadense SUNMatrix_MagmaDense ${prefix}sunmatrixmagmadense)
  gnomon_stand_in(sunlinsolmagmadense SUNLinSol_MagmaDense ${prefix}sunlinsolmagmadense)
  if(TARGET ${prefix}sunmatrixcusparse_shared)
    gnomon_stand_in(sunmatrixcusparse SUNMatrix_cuSparse_NewCSR ${prefix}sunmatrixcusparse)
    gnomon_stand_in(sunlinsolcusolversp SUNLinSol_cuSolverSp_batchQR ${prefix}sunlinsolcusolversp)
  endif()
endfunction()
