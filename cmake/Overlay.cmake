# Fills in and installs the command gnomon-overlay.
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY "${CMAKE_INSTALL_FULL_BINDIR}"
           OUTPUT_VARIABLE bin_to_include)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR BASE_DIRECTORY "${CMAKE_INSTALL_FULL_BINDIR}"
           OUTPUT_VARIABLE bin_to_lib)
cmake_path(GET SUNDIALS_CONFIG PARENT_PATH sundials_package)

# The overlay's sundials_config.h defines what the libraries' targets define for their users.
set(library_files "")
set(module_macros "")
get_property(libraries GLOBAL PROPERTY gnomon_libraries)
foreach(name IN LISTS libraries)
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
