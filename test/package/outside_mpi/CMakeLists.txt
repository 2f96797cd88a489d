# A user's project with the MPI vector: C alone, against the installed package.
cmake_minimum_required(VERSION 3.22)
project(OutsideMpi C)
enable_testing()

find_package(Gnomon REQUIRED COMPONENTS mpi)
add_executable(ranks main.c)
target_link_libraries(ranks PRIVATE Gnomon::mpi)
add_test(NAME shared COMMAND ranks)

add_executable(ranks_static main.c)
target_link_libraries(ranks_static PRIVATE Gnomon::mpi_static)
add_test(NAME static COMMAND ranks_static)
