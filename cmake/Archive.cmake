# The `package` target: an archive of the installation, named after what it can be used with.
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
