# A C project that was written for SUNDIALS's MAGMA modules. It links no solver.
cmake_minimum_required(VERSION 3.22)
project(OutsideBlocks C)
enable_testing()
find_package(Gnomon REQUIRED COMPONENTS blocks sunlinsolmagmadense)

foreach(kind "" _shared _static)
  add_executable(main${kind} main.c)
  target_link_libraries(main${kind} PRIVATE SUNDIALS::sunlinsolmagmadense${kind})
  add_test(NAME main${kind} COMMAND main${kind})
endforeach()
