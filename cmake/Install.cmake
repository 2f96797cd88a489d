# Installs the headers, the manual, and every library that gnomon_add_library has made, as a CMake package.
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

list(JOIN gnomon_libraries " " gnomon_libraries)
configure_file(cmake/GnomonConfig.cmake.in GnomonConfig.cmake @ONLY)
write_basic_package_version_file(GnomonConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/GnomonConfig.cmake"
              "${PROJECT_BINARY_DIR}/GnomonConfigVersion.cmake"
              cmake/GnomonFortranModules.cmake cmake/GnomonStandIn.cmake cmake/GnomonSundials.cmake
        DESTINATION "${package_dir}")
