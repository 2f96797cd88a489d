# A user's project: C alone, against the installed package.
cmake_minimum_required(VERSION 3.22)
project(Outside C)

find_package(Gnomon 0.1 REQUIRED)
add_executable(solve main.c)
target_link_libraries(solve PRIVATE Gnomon::nveccuda SUNDIALS::cvode)

include(EveryName.cmake)

# As a second part of the project might.
find_package(Gnomon REQUIRED COMPONENTS nveccuda OPTIONAL_COMPONENTS absent)
if(NOT Gnomon_nveccuda_FOUND OR Gnomon_absent_FOUND)
  message(FATAL_ERROR "The components are misreported")
endif()
find_package(Gnomon QUIET COMPONENTS absent)
if(Gnomon_FOUND)
  message(FATAL_ERROR "A required component is absent, but the package was found")
endif()

get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
if(NOT languages STREQUAL "C")
  message(FATAL_ERROR "The package enabled other languages: ${languages}")
endif()
