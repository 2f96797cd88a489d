# The libraries that users link, from the objects of src/.
foreach(kind shared static)
  set(target gnomon_nveccuda_${kind})
  string(TOUPPER ${kind} type)
  add_library(${target} ${type} $<TARGET_OBJECTS:gnomon_objects>)
  add_library(Gnomon::nveccuda_${kind} ALIAS ${target})
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME sundials_nveccuda EXPORT_NAME nveccuda_${kind} LINKER_LANGUAGE CXX)
  target_include_directories(${target} INTERFACE
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
    "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
  target_compile_definitions(${target} INTERFACE SUNDIALS_NVECTOR_CUDA=1)
  target_link_libraries(${target} PUBLIC ${gnomon_sundials_core} CUDA::cudart
                        PRIVATE ${gnomon_system_libraries})
endforeach()
add_library(Gnomon::nveccuda ALIAS gnomon_nveccuda_shared)

# The run path lets the installed library find a SUNDIALS or a toolkit outside the loader's path.
set_target_properties(gnomon_nveccuda_shared PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} INSTALL_RPATH_USE_LINK_PATH ON)
target_link_options(gnomon_nveccuda_shared PRIVATE LINKER:--no-undefined)
# A project with only C enabled does not know the C++ runtime.
target_link_libraries(gnomon_nveccuda_static INTERFACE stdc++)
