# Tests the target `solve`, and the same program through each other name of the library.
enable_testing()
add_test(NAME solve COMMAND solve)

set(libraries Gnomon::nveccuda_shared Gnomon::nveccuda_static)
if(NOT "$ENV{SUNDIALS_HAS_CUDA}")
  list(APPEND libraries SUNDIALS::nveccuda SUNDIALS::nveccuda_shared SUNDIALS::nveccuda_static)
endif()
foreach(library IN LISTS libraries)
  string(MAKE_C_IDENTIFIER ${library} program)
  add_executable(${program} "${CMAKE_CURRENT_LIST_DIR}/main.c")
  target_link_libraries(${program} PRIVATE ${library} SUNDIALS::cvode)
  add_test(NAME ${program} COMMAND ${program})
endforeach()
