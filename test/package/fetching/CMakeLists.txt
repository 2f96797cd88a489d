# A user's project that builds Gnomon for itself, from the repository at `gnomon_url`.
cmake_minimum_required(VERSION 3.22)
project(Fetching C)

add_compile_options($<$<COMPILE_LANGUAGE:C,CXX>:-ffast-math>)
add_link_options(-ffast-math)

include(FetchContent)
FetchContent_Declare(Gnomon GIT_REPOSITORY "${gnomon_url}" GIT_TAG main)
FetchContent_MakeAvailable(Gnomon)
find_package(SUNDIALS REQUIRED)

add_executable(solve ../outside/main.c)
target_link_libraries(solve PRIVATE Gnomon::nveccuda SUNDIALS::cvode)

include(../outside/EveryName.cmake)

add_executable(arithmetic arithmetic.c)
target_link_libraries(arithmetic PRIVATE Gnomon::nveccuda)
add_test(NAME arithmetic COMMAND arithmetic)
