# Turns compiled objects into the libraries that users link.

# The next two functions keep a library's global symbols to those that match its patterns. Hidden
# visibility alone does not: the standard library's templates override it, and an archive ignores it.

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

#   gnomon_add_library(NAME OUTPUT_NAME file OBJECTS target LANGUAGE language EXPORTS pattern...
#                      [NEEDS name...] [PUBLIC library...] [PRIVATE library...]
#                      [PACKAGE name argument...] [PKG_CONFIG template])
#
# Makes and installs Gnomon::NAME, Gnomon::NAME_shared and Gnomon::NAME_static. Any but nveccuda
# links the nveccuda of its own kind, and likewise those of Gnomon's libraries that it NEEDS. LANGUAGE
# links the shared library. PACKAGE is what
# find_package(Gnomon COMPONENTS NAME) must find besides.
function(gnomon_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "OUTPUT_NAME;OBJECTS;LANGUAGE;PKG_CONFIG"
                        "EXPORTS;NEEDS;PUBLIC;PRIVATE;PACKAGE")
  set(shared gnomon_${name}_shared)
  set(static gnomon_${name}_static)

  add_library(${shared} SHARED $<TARGET_OBJECTS:${arg_OBJECTS}>)
  gnomon_limit_exports(${shared} ${arg_EXPORTS})
  target_link_options(${shared} PRIVATE LINKER:--no-undefined)
  # Linked with a parent project's -ffast-math or -Ofast, it would flush subnormals in every program
  # that loads it.
  target_link_options(${shared} PRIVATE
    "$<$<LINK_LANGUAGE:C,CXX>:SHELL:-O3 -fno-fast-math -fno-unsafe-math-optimizations>")
  # The run path finds Gnomon's other libraries wherever they are moved together, and a SUNDIALS or
  # a toolkit outside the loader's path.
  set_property(TARGET ${shared} APPEND PROPERTY INSTALL_RPATH "$ORIGIN")
  set_target_properties(${shared} PROPERTIES LINKER_LANGUAGE ${arg_LANGUAGE}
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} INSTALL_RPATH_USE_LINK_PATH ON)

  gnomon_merge_objects(merged ${arg_OBJECTS} ${arg_EXPORTS})
  add_library(${static} STATIC "${merged}")
  add_dependencies(${static} ${arg_OBJECTS})
  # Any other language would be forced on the link of a C program.
  set_target_properties(${static} PROPERTIES LINKER_LANGUAGE C)

  foreach(kind shared static)
    add_library(Gnomon::${name}_${kind} ALIAS ${${kind}})
    set_target_properties(${${kind}} PROPERTIES
      OUTPUT_NAME ${arg_OUTPUT_NAME} EXPORT_NAME ${name}_${kind})
    foreach(needed IN LISTS arg_NEEDS)
      target_link_libraries(${${kind}} PUBLIC gnomon_${needed}_${kind})
    endforeach()
    if(NOT name STREQUAL "nveccuda")
      target_link_libraries(${${kind}} PUBLIC gnomon_nveccuda_${kind})
    endif()
    target_link_libraries(${${kind}} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  endforeach()
  add_library(Gnomon::${name} ALIAS ${shared})
  if(name IN_LIST _gnomon_modules)
    gnomon_stand_in(${name} gnomon_${name})
  endif()

  set_property(GLOBAL APPEND PROPERTY gnomon_libraries ${name})
  set_property(GLOBAL PROPERTY gnomon_${name}_package ${arg_PACKAGE})
  if(arg_PKG_CONFIG)
    cmake_path(ABSOLUTE_PATH arg_PKG_CONFIG)
    set_property(GLOBAL APPEND PROPERTY gnomon_pkg_config_templates "${arg_PKG_CONFIG}")
  endif()
endfunction()

# The C++ patterns are the members of namespace gnomon, and the vtables and type information of the
# policy classes: the library knows a gnomon::ReductionPolicy by the address of its vtable.
# src/common/linkage.h explains the internal names.
gnomon_add_library(nveccuda OUTPUT_NAME sundials_nveccuda OBJECTS gnomon_objects LANGUAGE CXX
  EXPORTS "Gnomon_*" "N_V*_Cuda" "SUNMemoryHelper*_Cuda" "gnomon_internal_*"
          "_ZN6gnomon*" "_ZNK6gnomon*" "_ZT[ISV]N6gnomon*" "_ZT[ISV]N8sundials4cuda*"
  PUBLIC ${gnomon_sundials_core} CUDA::cudart
  PRIVATE ${gnomon_system_libraries}
  PKG_CONFIG cmake/gnomon.pc.in)
foreach(kind shared static)
  target_include_directories(gnomon_nveccuda_${kind} INTERFACE
    "$<BUILD_INTERFACE:${gnomon_include_dirs}>"
    "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
  target_compile_definitions(gnomon_nveccuda_${kind} INTERFACE SUNDIALS_NVECTOR_CUDA=1)
endforeach()
# A project with only C enabled does not know the C++ runtime.
target_link_libraries(gnomon_nveccuda_static INTERFACE stdc++)
