# A user's project: Fortran alone, against the installed package.
cmake_minimum_required(VERSION 3.22)
project(Outside Fortran)

find_package(Gnomon REQUIRED COMPONENTS fnveccuda_mod)
add_executable(logistic logistic.F90)
target_link_libraries(logistic PRIVATE Gnomon::fnveccuda_mod SUNDIALS::fcvode_mod)

add_executable(logistic_static logistic.F90)
target_link_libraries(logistic_static PRIVATE Gnomon::fnveccuda_mod_static SUNDIALS::fcvode_mod)
set_target_properties(logistic_static PROPERTIES Fortran_MODULE_DIRECTORY static)

enable_testing()
add_test(NAME shared COMMAND logistic)
add_test(NAME static COMMAND logistic_static)
