# Finds SUNDIALS's Fortran modules, for the build and for the installed package.

# Sets `library` to the SUNDIALS target that has the generic functions, and `folder` to where the
# module files are, or to a false value.
function(gnomon_find_sundials_modules library folder)
  if(TARGET SUNDIALS::fcore_mod)
    set(name fcore_mod)
    set(module fsundials_core_mod.mod)
  else()
    set(name fnvecserial_mod) # in SUNDIALS 6, every Fortran library has a copy of them
    set(module fsundials_nvector_mod.mod)
  endif()

  set(gnomon_module_dir gnomon_module_dir-NOTFOUND)
  if(TARGET SUNDIALS::${name})
    get_target_property(file_target SUNDIALS::${name} INTERFACE_LINK_LIBRARIES)
    get_target_property(includes ${file_target} INTERFACE_INCLUDE_DIRECTORIES)
    find_path(gnomon_module_dir ${module} PATHS ${includes} PATH_SUFFIXES sundials/fortran
              NO_DEFAULT_PATH NO_CACHE)
  endif()
  set(${library} SUNDIALS::${name} PARENT_SCOPE)
  set(${folder} "${gnomon_module_dir}" PARENT_SCOPE)
endfunction()

# Debian moves the module files without telling the targets, and CMake refuses to use a target that
# names a missing folder. This points such targets at the files.
function(gnomon_repair_sundials_modules)
  gnomon_find_sundials_modules(unused module_dir)
  set(directory "${CMAKE_CURRENT_SOURCE_DIR}")
  while(module_dir AND directory)
    get_directory_property(targets DIRECTORY "${directory}" IMPORTED_TARGETS)
    list(FILTER targets INCLUDE REGEX "^SUNDIALS::f.*_mod_(shared|static)$")
    foreach(target IN LISTS targets)
      get_target_property(includes ${target} INTERFACE_INCLUDE_DIRECTORIES)
      set(repaired "")
      foreach(include IN LISTS includes)
        if(include MATCHES "/fortran$" AND NOT EXISTS "${include}")
          set(include "${module_dir}")
        endif()
        list(APPEND repaired "${include}")
      endforeach()
      set_property(TARGET ${target} PROPERTY INTERFACE_INCLUDE_DIRECTORIES ${repaired})
    endforeach()
    get_directory_property(directory DIRECTORY "${directory}" PARENT_DIRECTORY)
  endwhile()
endfunction()
