# Fills in and installs the libraries' pkg-config templates.

# Gnomon's own folders are named from the file's, so that the installation can be moved.
set(pc_dir "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig")
cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX BASE_DIRECTORY "${pc_dir}" OUTPUT_VARIABLE to_prefix)
set(pc_prefix "\${pcfiledir}/${to_prefix}")
if(IS_ABSOLUTE "${CMAKE_INSTALL_LIBDIR}")
  set(pc_prefix "${CMAKE_INSTALL_PREFIX}")
endif()
# An absolute folder replaces the prefix.
set(base "\${prefix}")
cmake_path(APPEND base "${CMAKE_INSTALL_LIBDIR}" OUTPUT_VARIABLE pc_libdir)
cmake_path(APPEND base "${CMAKE_INSTALL_INCLUDEDIR}" OUTPUT_VARIABLE pc_includedir)

# Neither SUNDIALS nor every CUDA toolkit has a file to require, so their folders are written out.
string(REPLACE "SUNDIALS::" "sundials_" pc_sundials_core ${gnomon_sundials_core})
string(REPLACE "SUNDIALS::" "sundials_" pc_sundials_fortran ${gnomon_sundials_fortran})

set(pc_sundials_libdir "${gnomon_sundials_libdir}")
set(pc_sundials_includedir "${gnomon_sundials_include}")
set(pc_sundials_module_dir "${gnomon_sundials_module_dir}")

get_target_property(cudart_file CUDA::cudart LOCATION)
cmake_path(GET cudart_file PARENT_PATH pc_cuda_libdir)
list(GET CUDAToolkit_INCLUDE_DIRS 0 pc_cuda_includedir)

set(pc_mpi_cflags "")
set(pc_mpi_libs "")
if(gnomon_sundials_has_mpi)
  list(TRANSFORM MPI_C_INCLUDE_DIRS PREPEND "-I" OUTPUT_VARIABLE pc_mpi_cflags)
  separate_arguments(pc_mpi_libs UNIX_COMMAND "${MPI_C_LINK_FLAGS}")
  list(APPEND pc_mpi_libs ${MPI_C_LIBRARIES})
endif()

# pkg-config splits and unquotes as a shell does, and takes # for the start of a comment. Quotes will
# not do instead of backslashes: pkgconf has put those into pcfiledir already.
foreach(words pc_prefix pc_libdir pc_includedir pc_sundials_libdir pc_sundials_includedir
        pc_sundials_module_dir pc_cuda_libdir pc_cuda_includedir pc_mpi_cflags pc_mpi_libs)
  list(TRANSFORM ${words} REPLACE "[ \t'\"#]" "\\\\\\0")
  list(JOIN ${words} " " ${words})
endforeach()

list(TRANSFORM gnomon_system_libraries REPLACE "^([a-z0-9_]+)$" "-l\\1" OUTPUT_VARIABLE pc_private)
list(JOIN pc_private " " pc_private)

get_property(templates GLOBAL PROPERTY gnomon_pkg_config_templates)
foreach(template IN LISTS templates)
  cmake_path(GET template STEM LAST_ONLY file)
  configure_file("${template}" "pkgconfig/${file}" @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/pkgconfig/${file}"
          DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endforeach()
