# A user's project whose SUNDIALS has a CUDA vector. It finds `packages` in the order given.
cmake_minimum_required(VERSION 3.22)
project(Beside C)
enable_testing()
foreach(package IN LISTS packages)
  find_package(${package} REQUIRED)
endforeach()

function(add_solve)
  string(MAKE_C_IDENTIFIER "${ARGN}" program)
  add_executable(${program} ../outside/main.c)
  target_link_libraries(${program} PRIVATE ${ARGN})
  add_test(NAME ${program} COMMAND ${program})
endfunction()

foreach(ours Gnomon::nveccuda Gnomon::nveccuda_static)
  add_solve(${ours} SUNDIALS::cvode SUNDIALS::nveccuda)
  add_solve(SUNDIALS::cvode ${ours})
  add_solve(SUNDIALS::nveccuda_shared SUNDIALS::cvode ${ours})
  add_solve(SUNDIALS::nveccuda_static SUNDIALS::cvode ${ours})
endforeach()

# A target that does not ask for Gnomon still gets SUNDIALS's vector.
add_executable(theirs EXCLUDE_FROM_ALL ../outside/main.c)
target_link_libraries(theirs PRIVATE SUNDIALS::nveccuda SUNDIALS::cvode)
