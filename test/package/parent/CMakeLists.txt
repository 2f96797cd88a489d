# A user's project that has Gnomon's sources as a subdirectory.
cmake_minimum_required(VERSION 3.22)
project(Parent C CXX)

add_subdirectory("$ENV{SOURCE_DIR}" gnomon)

add_library(own_code OBJECT ../headers.c ../headers.cpp)
target_link_libraries(own_code PRIVATE Gnomon::nveccuda)
