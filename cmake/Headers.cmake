# Writes the one public header that depends on the build. gnomon_include_dirs has all the headers.
string(REGEX MATCH "([0-9]+)\\.([0-9]+)" unused "${gnomon_sundials_release}")
set(release_major ${CMAKE_MATCH_1})
set(release_minor ${CMAKE_MATCH_2})
string(TOUPPER ${gnomon_sundials_precision} precision_in_capitals)
configure_file(cmake/sundials_check.h.in include/gnomon/sundials_check.h @ONLY)
set(gnomon_include_dirs "${PROJECT_SOURCE_DIR}/include" "${PROJECT_BINARY_DIR}/include")
