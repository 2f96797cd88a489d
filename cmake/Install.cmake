# Installs the headers, the manual, the command gnomon-overlay, and every library that
# gnomon_add_library has made, as a CMake package.
include(CMakePackageConfigHelpers)
set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/Gnomon")
get_property(gnomon_libraries GLOBAL PROPERTY gnomon_libraries)

install(DIRECTORY include/ "${PROJECT_BINARY_DIR}/include/" TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
# With its folder, since the headers cite its pages as docs/NAME.md.
install(DIRECTORY docs TYPE DOC)

# gnomon/first/ leads to the headers that SUNDIALS may have too. It can head the search path, which
# include/ cannot: the compiler ignores -I for a folder that is also a system one.
# The two other folders do the same for the programs that link Gnomon's matrix and solver modules.
set(first_folders "")
foreach(module IN LISTS _gnomon_modules)
  set(folder "${PROJECT_BINARY_DIR}/${_gnomon_${module}_folder}")
  list(APPEND first_folders "${folder}")
  foreach(header IN LISTS _gnomon_${module}_headers)
    file(CONFIGURE OUTPUT "${folder}/${header}" @ONLY
         CONTENT "#pragma GCC system_header\n#include \"../../../@header@\"\n")
  endforeach()
endforeach()
list(REMOVE_DUPLICATES first_folders)
install(DIRECTORY ${first_folders} DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/gnomon")

set(gnomon_component_packages "")
foreach(name IN LISTS gnomon_libraries)
  install(TARGETS gnomon_${name}_shared gnomon_${name}_static EXPORT GnomonTargets)
  get_property(package GLOBAL PROPERTY gnomon_${name}_package)
  string(APPEND gnomon_component_packages "set(_gnomon_${name}_package \"${package}\")\n")
endforeach()
install(EXPORT GnomonTargets NAMESPACE Gnomon:: DESTINATION "${package_dir}")

list(JOIN gnomon_libraries " " library_names)
configure_file(cmake/GnomonConfig.cmake.in GnomonConfig.cmake @ONLY)
write_basic_package_version_file(GnomonConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/GnomonConfig.cmake"
              "${PROJECT_BINARY_DIR}/GnomonConfigVersion.cmake"
              cmake/GnomonFortranModules.cmake cmake/GnomonStandIn.cmake cmake/GnomonSundials.cmake
        DESTINATION "${package_dir}")

# The command gnomon-overlay.
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY "${CMAKE_INSTALL_FULL_BINDIR}"
           OUTPUT_VARIABLE bin_to_include)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR BASE_DIRECTORY "${CMAKE_INSTALL_FULL_BINDIR}"
           OUTPUT_VARIABLE bin_to_lib)
cmake_path(GET SUNDIALS_CONFIG PARENT_PATH sundials_package)

# The overlay's sundials_config.h defines what the libraries' targets define for their users.
set(library_files "")
set(module_macros "")
foreach(name IN LISTS gnomon_libraries)
  get_target_property(file gnomon_${name}_shared OUTPUT_NAME)
  get_property(macros TARGET gnomon_${name}_shared PROPERTY INTERFACE_COMPILE_DEFINITIONS)
  list(TRANSFORM macros REPLACE "=1$" "")
  string(JOIN " " library_files ${library_files} ${file})
  string(JOIN " " module_macros ${module_macros} ${macros})
endforeach()
list(JOIN _gnomon_modules "|" module_pattern)

configure_file(cmake/overlay/gnomon-overlay.in gnomon-overlay @ONLY)
install(PROGRAMS "${PROJECT_BINARY_DIR}/gnomon-overlay" TYPE BIN)
install(FILES cmake/overlay/GnomonOverlay.cmake DESTINATION "${package_dir}")

# The `package` target: an archive of the installation, named after what it can be used with.
if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_NAME gnomon)
  set(CPACK_PACKAGE_VENDOR Gnomon)
  set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
  string(JOIN "-" CPACK_PACKAGE_FILE_NAME gnomon ${PROJECT_VERSION}
    sundials${gnomon_sundials_release} int${gnomon_sundials_index_bits} ${gnomon_sundials_precision}
    cuda${CUDAToolkit_VERSION_MAJOR} linux ${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_VERBATIM_VARIABLES ON)

  # CPack always adds `package_source`, which would otherwise take in the builds and their packages.
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES "/\\.git(/|$)" "/\\.deps/" "/build(-[^/]*)?/")
  include(CPack)
endif()
