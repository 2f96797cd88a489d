# Finds SUNDIALS, and sets gnomon_sundials_core to the library that has its generic functions.
find_package(SUNDIALS 6.4 CONFIG REQUIRED)
if(SUNDIALS_VERSION VERSION_LESS 7)
  set(gnomon_sundials_core SUNDIALS::generic)
else()
  set(gnomon_sundials_core SUNDIALS::core)
endif()

include(CheckSymbolExists)
set(CMAKE_REQUIRED_LIBRARIES ${gnomon_sundials_core})
set(CMAKE_REQUIRED_QUIET ON)
check_symbol_exists(SUNDIALS_EXTENDED_PRECISION sundials/sundials_config.h extended_precision)
unset(CMAKE_REQUIRED_LIBRARIES)
unset(CMAKE_REQUIRED_QUIET)
set(refused ${extended_precision})
unset(extended_precision CACHE) # the next run may be given another SUNDIALS
if(refused)
  message(FATAL_ERROR "The SUNDIALS in ${SUNDIALS_DIR} uses extended precision, which GPUs lack. "
                      "Gnomon needs one built in double or single precision.")
endif()
