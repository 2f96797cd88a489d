# A project that was written for a SUNDIALS with CUDA, and has never heard of Gnomon.
cmake_minimum_required(VERSION 3.22)
project(OverlayClient C)
enable_testing()

if(components)
  find_package(SUNDIALS CONFIG REQUIRED COMPONENTS ${components})
else()
  find_package(SUNDIALS CONFIG REQUIRED)
endif()

function(add_solve program)
  add_executable(${program} ../outside/main.c)
  target_link_libraries(${program} PRIVATE ${ARGN})
  add_test(NAME ${program} COMMAND ${program})
endfunction()

foreach(kind "" _shared _static)
  add_solve(vector${kind} SUNDIALS::cvode SUNDIALS::nveccuda${kind})
  add_solve(fused${kind} SUNDIALS::cvode SUNDIALS::cvode_fused_cuda${kind} SUNDIALS::nveccuda${kind})
  add_executable(gmres${kind} gmres.c)
  target_link_libraries(gmres${kind} PRIVATE SUNDIALS::cvode SUNDIALS::nveccuda${kind})
endforeach()

add_library(tests_the_macro OBJECT macro.c)
target_link_libraries(tests_the_macro PRIVATE SUNDIALS::cvode)

if("$ENV{HAS_SPARSE}")
  add_solve(sparse SUNDIALS::cvode SUNDIALS::nveccuda
            SUNDIALS::sunlinsolcusolversp SUNDIALS::sunmatrixcusparse)
  target_sources(sparse PRIVATE sparse.c)
endif()
