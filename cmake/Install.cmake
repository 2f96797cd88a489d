include(CMakePackageConfigHelpers)
set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/Gnomon")

install(TARGETS gnomon_nveccuda_shared gnomon_nveccuda_static EXPORT GnomonTargets)
install(DIRECTORY include/ TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(EXPORT GnomonTargets NAMESPACE Gnomon:: DESTINATION "${package_dir}")

configure_file(cmake/GnomonConfig.cmake.in GnomonConfig.cmake @ONLY)
write_basic_package_version_file(GnomonConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/GnomonConfig.cmake"
              "${PROJECT_BINARY_DIR}/GnomonConfigVersion.cmake" DESTINATION "${package_dir}")
