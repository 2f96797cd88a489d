# A user's project: C alone, against the installed package, through each of its target names.
cmake_minimum_required(VERSION 3.22)
project(Outside C)
find_package(Gnomon 0.1 REQUIRED)
enable_testing()

foreach(library Gnomon::nveccuda SUNDIALS::nveccuda SUNDIALS::nveccuda_shared
                SUNDIALS::nveccuda_static)
  string(MAKE_C_IDENTIFIER ${library} program)
  add_executable(${program} main.c)
  target_link_libraries(${program} PRIVATE ${library})
  add_test(NAME ${program} COMMAND ${program})
endforeach()
