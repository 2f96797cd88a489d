# The decoy's targets, in the shape of those of a SUNDIALS that was built with CUDA.
foreach(module nveccuda cvode_fused_cuda cvode_fused_stubs)
  if(TARGET SUNDIALS::${module})
    continue()
  endif()
  set(file "${mock}/$ENV{LIBDIR}/libsundials_${module}")
  add_library(SUNDIALS::${module}_shared SHARED IMPORTED)
  add_library(SUNDIALS::${module}_static STATIC IMPORTED)
  add_library(SUNDIALS::${module} INTERFACE IMPORTED)
  target_link_libraries(SUNDIALS::${module} INTERFACE SUNDIALS::${module}_shared)
  set_target_properties(SUNDIALS::${module}_shared PROPERTIES
    IMPORTED_CONFIGURATIONS RELEASE IMPORTED_LOCATION_RELEASE "${file}.so.7")
  set_target_properties(SUNDIALS::${module}_static PROPERTIES
    IMPORTED_CONFIGURATIONS RELEASE IMPORTED_LOCATION_RELEASE "${file}.a")
endforeach()
