# Makes Gnomon's vector stand in for SUNDIALS's, in the build tree and in the installed package.
function(gnomon_stand_in shared static)
  if(NOT TARGET SUNDIALS::nveccuda)
    # SUNDIALS's own names, for build files written against its CUDA vector.
    add_library(SUNDIALS::nveccuda ALIAS ${shared})
    add_library(SUNDIALS::nveccuda_shared ALIAS ${shared})
    add_library(SUNDIALS::nveccuda_static ALIAS ${static})
    return()
  endif()

  # SUNDIALS has a CUDA vector, and the first definition on a link line wins. Link options precede
  # all libraries, but also the objects, so the linker must be told that the library is needed.
  set(shared_first
    "-Wl,--push-state,--no-as-needed \"$<TARGET_FILE:${shared}>\" -Wl,--pop-state")
  set(static_first "-Wl,--undefined=N_VNew_Cuda \"$<TARGET_FILE:${static}>\"")
  foreach(kind shared static)
    string(REPLACE "," "$<COMMA>" option "${${kind}_first}")
    # BUILD_INTERFACE keeps it out of the export, which decides for itself when it is loaded.
    set_property(TARGET ${${kind}} APPEND PROPERTY INTERFACE_LINK_OPTIONS
                 "$<BUILD_INTERFACE:$<HOST_LINK:SHELL:${option}>>")
  endforeach()
endfunction()
