# A user's project that builds Gnomon for itself, from the repository at `gnomon_url`.
cmake_minimum_required(VERSION 3.22)
project(Fetching C)

include(FetchContent)
FetchContent_Declare(Gnomon GIT_REPOSITORY "${gnomon_url}" GIT_TAG main)
FetchContent_MakeAvailable(Gnomon)
find_package(SUNDIALS REQUIRED)

add_executable(solve ../outside/main.c)
target_link_libraries(solve PRIVATE Gnomon::nveccuda SUNDIALS::cvode)

include(../outside/EveryName.cmake)
