# The library as its users meet it: the headers in each language, the exports, and the install.

# Building these is the test.
configure_file(headers.cpp headers.cu COPYONLY)
add_library(headers_compile OBJECT
  headers.c headers.cpp outside/main.c "${CMAKE_CURRENT_BINARY_DIR}/headers.cu")
gnomon_set_compiler_options(headers_compile)
set_target_properties(headers_compile PROPERTIES C_STANDARD 99 CXX_STANDARD 14)
target_link_libraries(headers_compile PRIVATE Gnomon::nveccuda)

add_labelled_test(package exports host "${CMAKE_CURRENT_SOURCE_DIR}/check_exports.sh"
  "${CMAKE_NM}" $<TARGET_FILE:Gnomon::nveccuda> "${CMAKE_CURRENT_SOURCE_DIR}/exports.txt")

set(prefix "${CMAKE_CURRENT_BINARY_DIR}/prefix")
add_labelled_test(package install host
  "${CMAKE_COMMAND}" --install "${PROJECT_BINARY_DIR}" --prefix "${prefix}" --config $<CONFIG>)
add_labelled_test(package outside_project host "${CMAKE_CTEST_COMMAND}"
  --build-and-test "${CMAKE_CURRENT_SOURCE_DIR}/outside" "${CMAKE_CURRENT_BINARY_DIR}/outside"
  --build-generator "${CMAKE_GENERATOR}" --build-makeprogram "${CMAKE_MAKE_PROGRAM}"
  --build-options "-DCMAKE_PREFIX_PATH=${prefix}" "-DSUNDIALS_DIR=${SUNDIALS_DIR}"
                  "-DCMAKE_C_COMPILER=${CMAKE_C_COMPILER}"
                  "-DCUDAToolkit_ROOT=${CUDAToolkit_BIN_DIR}/.."
  --test-command "${CMAKE_CTEST_COMMAND}" --output-on-failure --no-tests=error)
set_tests_properties(package.install PROPERTIES FIXTURES_SETUP installed)
set_tests_properties(package.outside_project PROPERTIES FIXTURES_REQUIRED installed)

add_labelled_test(package extended_precision_is_refused host "${CMAKE_COMMAND}"
  -S "${PROJECT_SOURCE_DIR}/cmake/locate_sundials" -B "${CMAKE_CURRENT_BINARY_DIR}/extended"
  "-DSUNDIALS_DIR=${SUNDIALS_DIR}" -DCMAKE_C_FLAGS=-DSUNDIALS_EXTENDED_PRECISION)
set_tests_properties(package.extended_precision_is_refused PROPERTIES
  PASS_REGULAR_EXPRESSION "CMake Error.*extended[ \n]+precision")
