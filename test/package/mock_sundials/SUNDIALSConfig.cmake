# The real SUNDIALS, with a copy of its headers that a test may edit.
include("$ENV{SUNDIALS_DIR}/SUNDIALSConfig.cmake")
string(REPLACE "/$ENV{LIBDIR}/cmake/sundials" "" mock "${CMAKE_CURRENT_LIST_DIR}")
include("${CMAKE_CURRENT_LIST_DIR}/WithCuda.cmake" OPTIONAL)
include("${CMAKE_CURRENT_LIST_DIR}/WithMpi.cmake" OPTIONAL)

get_directory_property(mock_targets IMPORTED_TARGETS)
list(FILTER mock_targets INCLUDE REGEX "^SUNDIALS::.*_(shared|static)$")
foreach(mock_target IN LISTS mock_targets)
  target_include_directories(${mock_target} BEFORE INTERFACE "${mock}/$ENV{INCLUDEDIR}")
endforeach()
