# The library as its users meet it: the headers in each language, the exports, and the install.

# Building these is the test.
configure_file(headers.cpp headers.cu COPYONLY)
add_library(headers_compile OBJECT
  fetching/arithmetic.c headers.c headers.cpp mock_sundials/decoy.c outside/main.c
  overlay_client/gmres.c
  outside_blocks/main.c overlay_client/macro.c "${CMAKE_CURRENT_BINARY_DIR}/headers.cu")
gnomon_set_compiler_options(headers_compile)
set_target_properties(headers_compile PROPERTIES C_STANDARD 99 CXX_STANDARD 14)
target_link_libraries(headers_compile PRIVATE Gnomon::sunlinsolmagmadense)

set(here "${CMAKE_CURRENT_SOURCE_DIR}")
set(lists "${here}/exports.txt" "${here}/exports_cxx.txt")
add_labelled_test(package exports host
  "${here}/check_exports.sh" "${CMAKE_NM}" $<TARGET_FILE:Gnomon::nveccuda> ${lists})
add_labelled_test(package static_exports host
  "${here}/check_exports.sh" "${CMAKE_NM}" $<TARGET_FILE:Gnomon::nveccuda_static> ${lists})

if(TARGET Gnomon::sunlinsolcusolversp)
  target_sources(headers_compile PRIVATE overlay_client/sparse.c)
  target_link_libraries(headers_compile PRIVATE Gnomon::sunlinsolcusolversp)
endif()

get_property(libraries GLOBAL PROPERTY gnomon_libraries)
list(FILTER libraries EXCLUDE REGEX "^nveccuda$|_mod$") # Fortran's symbols depend on the compiler
foreach(library IN LISTS libraries)
  foreach(kind shared static)
    add_labelled_test(package ${library}_${kind}_exports host "${here}/check_exports.sh" "${CMAKE_NM}"
      $<TARGET_FILE:Gnomon::${library}_${kind}> "${here}/exports_${library}.txt")
  endforeach()
endforeach()

add_executable(static_policies static_policies.cpp)
gnomon_set_compiler_options(static_policies)
target_link_libraries(static_policies PRIVATE Gnomon::nveccuda_static)
add_labelled_test(host static_policies host static_policies)
add_labelled_test(gpu static_policies cuda static_policies)
set_tests_properties(gpu.static_policies PROPERTIES SKIP_REGULAR_EXPRESSION "no usable CUDA device")

add_executable(unloading unloading.c)
gnomon_set_compiler_options(unloading)
target_include_directories(unloading PRIVATE ${gnomon_include_dirs})
target_link_libraries(unloading PRIVATE ${gnomon_sundials_core} ${CMAKE_DL_LIBS})
add_labelled_test(package unloading host unloading $<TARGET_FILE:Gnomon::nveccuda>)
set_property(TEST package.unloading APPEND PROPERTY ENVIRONMENT OMP_WAIT_POLICY=active OMP_NUM_THREADS=2)

add_labelled_test(package cdpath host "${here}/../scripts/check_cdpath.sh" "${PROJECT_SOURCE_DIR}")

# add_outside_test(NAME SCRIPT ARGUMENT...): a script that sources common.sh, with this build's tools.
function(add_outside_test name script)
  if(IS_ABSOLUTE "${CMAKE_INSTALL_LIBDIR}" OR IS_ABSOLUTE "${CMAKE_INSTALL_INCLUDEDIR}")
    add_skipped_test(package ${name} "absolute install folders cannot be sent to a test prefix")
    return()
  endif()
  get_target_property(sundials_has_cuda SUNDIALS::nveccuda IMPORTED)
  string(REPLACE "SUNDIALS::" "sundials_" core_file ${gnomon_sundials_core})
  list(GET CUDAToolkit_INCLUDE_DIRS 0 cuda_include)
  list(TRANSFORM MPI_C_INCLUDE_DIRS PREPEND "-I" OUTPUT_VARIABLE mpi_cflags)
  list(JOIN mpi_cflags " " mpi_cflags)
  add_labelled_test(package ${name} host "${script}" ${ARGN})
  set_property(TEST package.${name} APPEND PROPERTY ENVIRONMENT
    "SOURCE_DIR=${PROJECT_SOURCE_DIR}" "BUILD_DIR=${PROJECT_BINARY_DIR}" "CONFIG=$<CONFIG>"
    "INSTALLED=${PROJECT_BINARY_DIR}/test/package/prefix"
    "LIBDIR=${CMAKE_INSTALL_LIBDIR}" "INCLUDEDIR=${CMAKE_INSTALL_INCLUDEDIR}"
    "BINDIR=${CMAKE_INSTALL_BINDIR}" "DOCDIR=${CMAKE_INSTALL_DOCDIR}"
    "HAS_SPARSE=$<TARGET_EXISTS:Gnomon::sunlinsolcusolversp>"
    "SUNDIALS_INCLUDE=${gnomon_sundials_include}" "SUNDIALS_LIB=${gnomon_sundials_libdir}"
    "SUNDIALS_CORE=${core_file}" "CUDA_INCLUDE=${cuda_include}"
    "MPI_CFLAGS=${mpi_cflags}" "MPI_LIBS=${pc_mpi_libs}"
    "SUNDIALS_DIR=${SUNDIALS_DIR}" "CUDAToolkit_ROOT=${CUDAToolkit_BIN_DIR}/.."
    "CMAKE_GENERATOR=${CMAKE_GENERATOR}" "CC=${CMAKE_C_COMPILER}" "CXX=${CMAKE_CXX_COMPILER}"
    "CUDACXX=${CMAKE_CUDA_COMPILER}" "CUDAHOSTCXX=${CMAKE_CUDA_HOST_COMPILER}"
    "FC=${CMAKE_Fortran_COMPILER}" "AR=${CMAKE_AR}" "NM=${CMAKE_NM}"
    "LDFLAGS=${CMAKE_EXE_LINKER_FLAGS}"
    "SUNDIALS_HAS_CUDA=$<BOOL:${sundials_has_cuda}>")
  cmake_path(GET CMAKE_COMMAND PARENT_PATH cmake_bin)
  cmake_path(GET CMAKE_MAKE_PROGRAM PARENT_PATH make_bin)
  set_property(TEST package.${name} PROPERTY ENVIRONMENT_MODIFICATION
    "PATH=path_list_prepend:${cmake_bin}" "PATH=path_list_append:${make_bin}")
endfunction()

set(need_the_installation
  beside_sundials blocks_project choosing_sundials mismatch overlay_refresh pkg_config spaces version)
foreach(name install archive build_type fetch_content overwriting ${need_the_installation})
  add_outside_test(${name} "${here}/${name}.sh")
endforeach()
add_outside_test(outside_project "${here}/outside_project.sh" outside)
list(APPEND need_the_installation outside_project)
foreach(sundials plain cuda)
  add_outside_test(overlay_on_${sundials}_sundials "${here}/overlay.sh" ${sundials})
  list(APPEND need_the_installation overlay_on_${sundials}_sundials)
endforeach()
list(TRANSFORM need_the_installation PREPEND package.)
set_tests_properties(package.install PROPERTIES FIXTURES_SETUP installed)
set_tests_properties(${need_the_installation} PROPERTIES FIXTURES_REQUIRED installed)

set(c_sources ${gnomon_sources} ${gnomon_blocks_sources} ${gnomon_compat_sources} ${gnomon_mpi_sources})
list(FILTER c_sources INCLUDE REGEX "\\.c$")
if(NOT TARGET Gnomon::sunlinsolcusolversp)
  list(FILTER c_sources EXCLUDE REGEX "compat/sparse_")
endif()
add_outside_test(sundials_8 "${here}/sundials_8.sh" ${c_sources})

if(gnomon_has_mpi)
  target_sources(headers_compile PRIVATE outside_mpi/main.c)
  target_link_libraries(headers_compile PRIVATE Gnomon::mpi)
  add_outside_test(mpi_project "${here}/outside_project.sh" outside_mpi)
  set_property(TEST package.mpi_project APPEND PROPERTY ENVIRONMENT ${mpi_environment})
  set_tests_properties(package.mpi_project PROPERTIES FIXTURES_REQUIRED installed)
  add_outside_test(cluster_build "${here}/cluster_build.sh")
else()
  add_skipped_test(package mpi_project "there is no MPI")
  add_skipped_test(package cluster_build "there is no MPI")
endif()
