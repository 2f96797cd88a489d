# Keeps a library's global symbols to those that match its patterns. Hidden visibility alone does
# not: the standard library's templates override it, and an archive ignores it.

# gnomon_limit_exports(SHARED_LIBRARY PATTERN...)
function(gnomon_limit_exports target)
  list(JOIN ARGN "; " patterns)
  set(script "${CMAKE_CURRENT_BINARY_DIR}/${target}.map")
  # No version tag, so that a program's references stay as they are against any CUDA vector.
  file(CONFIGURE OUTPUT "${script}" CONTENT "{ global: @patterns@; local: *; };\n" @ONLY)
  target_link_options(${target} PRIVATE "LINKER:--version-script=${script}")
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS "${script}")
endfunction()

# gnomon_merge_objects(RESULT OBJECT_LIBRARY PATTERN...): sets RESULT to one object file that holds
# them all, in which internal names can be local.
function(gnomon_merge_objects result objects)
  if(NOT CMAKE_OBJCOPY)
    message(FATAL_ERROR "Gnomon's static libraries need objcopy, from GNU binutils.")
  endif()
  set(merged "${CMAKE_CURRENT_BINARY_DIR}/${objects}$<$<BOOL:$<CONFIG>>:-$<CONFIG>>.o")
  list(TRANSFORM ARGN PREPEND "--keep-global-symbol=" OUTPUT_VARIABLE keep)
  # COMDAT groups are dissolved. Otherwise a program's copy of an inline function would displace the
  # library's, whose callers now know it by a local name.
  set(flags -r -nostdlib -Wl,--force-group-allocation)
  if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
    list(APPEND flags -flinker-output=nolto-rel) # objcopy cannot edit LTO's bytecode
  endif()
  add_custom_command(OUTPUT "${merged}"
    COMMAND "${CMAKE_C_COMPILER}" ${flags} $<TARGET_OBJECTS:${objects}> -o "${merged}"
    COMMAND "${CMAKE_OBJCOPY}" --localize-hidden --wildcard ${keep} "${merged}"
    DEPENDS $<TARGET_OBJECTS:${objects}>
    COMMENT "Merging ${objects}" COMMAND_EXPAND_LISTS VERBATIM)
  set(${result} "${merged}" PARENT_SCOPE)
endfunction()
