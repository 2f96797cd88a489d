# The SUNDIALS package of a prefix that gnomon-overlay has made: the package in
# gnomon_overlay_sundials, in which the CUDA modules are Gnomon's.
if(CMAKE_VERSION VERSION_LESS 3.21)
  set(SUNDIALS_FOUND FALSE)
  set(SUNDIALS_NOT_FOUND_MESSAGE "Gnomon's overlay needs CMake 3.21 or later.")
  return()
endif()

set(_gnomon_modules
  nveccuda sunmatrixcusparse sunlinsolcusolversp sunmatrixmagmadense sunlinsolmagmadense)

# Makes an imported target of SUNDIALS's stand for another library. A target cannot be removed.
function(gnomon_redirect target replacement)
  get_target_property(file ${replacement} LOCATION)
  get_target_property(configurations ${target} IMPORTED_CONFIGURATIONS)
  foreach(configuration IN LISTS configurations)
    if(configuration)
      set_property(TARGET ${target} PROPERTY IMPORTED_LOCATION_${configuration} "${file}")
      set_property(TARGET ${target} PROPERTY IMPORTED_SONAME_${configuration})
    endif()
  endforeach()
  set_target_properties(${target} PROPERTIES
    IMPORTED_LOCATION "${file}" INTERFACE_LINK_LIBRARIES ${replacement})
endfunction()

function(gnomon_apply_overlay)
  get_directory_property(targets IMPORTED_TARGETS)
  list(FILTER targets INCLUDE REGEX "^SUNDIALS::.*_(shared|static)$")
  foreach(target IN LISTS targets)
    target_include_directories(${target} BEFORE INTERFACE "${gnomon_overlay_include}")
    string(REGEX MATCH "^SUNDIALS::(.*)_(shared|static)$" unused ${target})
    list(FIND _gnomon_modules ${CMAKE_MATCH_1} place)
    if(NOT place EQUAL -1 AND TARGET Gnomon::${CMAKE_MATCH_1})
      gnomon_redirect(${target} Gnomon::${CMAKE_MATCH_1}_${CMAKE_MATCH_2})
    elseif(CMAKE_MATCH_1 STREQUAL "cvode_fused_cuda" AND TARGET SUNDIALS::cvode_fused_stubs)
      gnomon_redirect(${target} SUNDIALS::cvode_fused_stubs_${CMAKE_MATCH_2})
    endif()
  endforeach()

  foreach(name cvode_fused_cuda cvode_fused_cuda_shared cvode_fused_cuda_static)
    if(NOT TARGET SUNDIALS::${name})
      add_library(SUNDIALS::${name} INTERFACE IMPORTED)
    endif()
  endforeach()
endfunction()

# SUNDIALS is not asked for the components that it need not have.
set(_gnomon_components "${SUNDIALS_FIND_COMPONENTS}")
set(SUNDIALS_FIND_COMPONENTS "${_gnomon_components}")
list(REMOVE_ITEM SUNDIALS_FIND_COMPONENTS ${_gnomon_modules} cvode_fused_cuda)
include("${gnomon_overlay_sundials}/SUNDIALSConfig.cmake")
set(SUNDIALS_FIND_COMPONENTS "${_gnomon_components}")
if(DEFINED SUNDIALS_FOUND AND NOT SUNDIALS_FOUND)
  return()
endif()

include(CMakeFindDependencyMacro)
find_dependency(Gnomon CONFIG PATHS "${CMAKE_CURRENT_LIST_DIR}" NO_DEFAULT_PATH)
gnomon_apply_overlay()

foreach(_gnomon_module IN LISTS _gnomon_modules ITEMS cvode_fused_cuda)
  if(TARGET SUNDIALS::${_gnomon_module})
    set(SUNDIALS_${_gnomon_module}_FOUND TRUE)
  elseif(SUNDIALS_FIND_REQUIRED_${_gnomon_module})
    set(SUNDIALS_FOUND FALSE)
    set(SUNDIALS_NOT_FOUND_MESSAGE "Gnomon was built without ${_gnomon_module}.")
  endif()
endforeach()
