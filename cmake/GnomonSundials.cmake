# Finds SUNDIALS and says what kind it is, for the build and for the installed package.

# Sets `result` to the folder in which the user has said that SUNDIALS is, or to nothing.
function(gnomon_named_sundials result)
  set(named "")
  # CMake also keeps the outcome of an earlier search in SUNDIALS_DIR. That names nothing.
  if(SUNDIALS_DIR AND NOT SUNDIALS_DIR STREQUAL "$CACHE{gnomon_searched_sundials}")
    set(named "${SUNDIALS_DIR}")
  elseif(SUNDIALS_ROOT)
    set(named "${SUNDIALS_ROOT}")
  elseif(NOT "$ENV{SUNDIALS_ROOT}" STREQUAL "")
    string(REPLACE ":" ";" named "$ENV{SUNDIALS_ROOT}")
  elseif(NOT CMAKE_PREFIX_PATH AND NOT SUNDIALS_DIR)
    string(REPLACE ":" ";" named "$ENV{SUNDIALS_DIR}")
  endif()
  set(${result} "${named}" PARENT_SCOPE)
endfunction()

# Finds SUNDIALS with any further arguments of find_package, or sets `problem` to why not.
#
# Left to itself, find_package goes on to other places when the named one has no SUNDIALS, or one
# that does not accept the version asked for. So it gets no version, and no other place.
macro(gnomon_find_sundials problem)
  gnomon_named_sundials(_gnomon_named)
  set(_gnomon_given "${SUNDIALS_DIR}")
  if(NOT _gnomon_named)
    find_package(SUNDIALS QUIET CONFIG ${ARGN})
  else()
    if(NOT _gnomon_named STREQUAL _gnomon_given)
      unset(SUNDIALS_DIR CACHE)
    endif()
    find_package(SUNDIALS QUIET CONFIG PATHS ${_gnomon_named} NO_DEFAULT_PATH)
  endif()
  if(NOT _gnomon_named OR NOT _gnomon_named STREQUAL _gnomon_given)
    set(gnomon_searched_sundials "${SUNDIALS_DIR}" CACHE INTERNAL "")
  elseif(NOT SUNDIALS_DIR)
    set_property(CACHE SUNDIALS_DIR PROPERTY VALUE "${_gnomon_given}") # so that it fails again
  endif()

  if(SUNDIALS_FOUND)
    set(${problem} "")
  elseif(SUNDIALS_CONFIG)
    set(${problem} "${SUNDIALS_CONFIG} cannot be used. ${SUNDIALS_NOT_FOUND_MESSAGE}")
  elseif(_gnomon_named)
    set(${problem} "There is no SUNDIALS in ${_gnomon_named}, the folder that was named for it.")
  else()
    set(${problem} "SUNDIALS was not found. Set SUNDIALS_ROOT to its prefix.")
  endif()
endmacro()

# Sets `result` to the target that has the file of one of SUNDIALS's libraries.
function(gnomon_sundials_file_target library result)
  if(TARGET ${library}_shared)
    set(${result} ${library}_shared PARENT_SCOPE)
  else()
    set(${result} ${library}_static PARENT_SCOPE)
  endif()
endfunction()

# Reads the three facts on which a build of Gnomon depends, given SUNDIALS's core library. It sets
# PREFIX_release, PREFIX_index_bits and PREFIX_precision, PREFIX_kind to all three in words, and
# PREFIX_include to the folder of the headers. A project without a C compiler can call it too.
function(gnomon_describe_sundials core prefix)
  gnomon_sundials_file_target(${core} target)
  get_target_property(includes ${target} INTERFACE_INCLUDE_DIRECTORIES)
  set(include "")
  foreach(folder IN LISTS includes)
    if(NOT include AND EXISTS "${folder}/sundials/sundials_config.h")
      set(include "${folder}")
    endif()
  endforeach()
  file(STRINGS "${include}/sundials/sundials_config.h" macros REGEX "^#define SUNDIALS_")

  string(REGEX MATCH "SUNDIALS_VERSION \"([0-9]+\\.[0-9]+)" unused "${macros}")
  set(release "${CMAKE_MATCH_1}")
  string(REGEX MATCH "SUNDIALS_INT([0-9]+)_T" unused "${macros}")
  set(index_bits "${CMAKE_MATCH_1}")
  string(REGEX MATCH "SUNDIALS_([A-Z]+)_PRECISION" unused "${macros}")
  string(TOLOWER "${CMAKE_MATCH_1}" precision)

  set(kind "SUNDIALS ${release} with ${index_bits}-bit indices in ${precision} precision")
  foreach(fact release index_bits precision kind include)
    set(${prefix}_${fact} "${${fact}}" PARENT_SCOPE)
  endforeach()
endfunction()

# Sets `problem` if the project's SUNDIALS is not of the kind that Gnomon was built for.
function(gnomon_compare_sundials built_for problem)
  set(core SUNDIALS::core)
  if(NOT TARGET ${core})
    set(core SUNDIALS::generic)
  endif()
  if(TARGET ${core})
    get_target_property(is_installed ${core} IMPORTED)
    if(NOT is_installed) # the project builds it, so only gnomon/sundials_check.h can tell
      return()
    endif()
    gnomon_describe_sundials(${core} found)
  else()
    set(found_kind "SUNDIALS ${SUNDIALS_VERSION}")
    set(found_include "${SUNDIALS_DIR}")
  endif()

  if(NOT found_kind STREQUAL built_for)
    set(${problem} "Gnomon was built for ${built_for}, but this project has ${found_kind}, from \
${found_include}. Rebuild Gnomon against that one." PARENT_SCOPE)
  elseif(NOT TARGET Gnomon::nveccuda AND NOT Gnomon_FIND_QUIETLY)
    message(STATUS "Gnomon uses ${found_kind}, from ${found_include}")
  endif()
endfunction()
